#include "kernels/kernel.h"

#include "kernels/cpu.h"

namespace tfcpp::kernels {

void run_once(const Kernel& kernel, const void* const* inputs, void* const* outputs) {
  std::size_t bytes = aligned(kernel.scratch_bytes);
  for (const Packing& packing : kernel.packings) bytes += aligned(packing.bytes);
  alignas(Buffer::alignment) std::array<std::byte, 8192> little;
  const Buffer memory = bytes > little.size() ? Buffer::allocate(bytes) : Buffer();
  auto* next = bytes > little.size() ? static_cast<std::byte*>(memory.data()) : little.data();
  const FlushDenormals flush;
  SmallVector<const std::byte*, 1> packed;
  for (const Packing& packing : kernel.packings) {
    packing.pack(inputs[packing.input], next);
    packed.push_back(std::exchange(next, next + aligned(packing.bytes)));
  }
  kernel.run({inputs, outputs, next, packed.data()});
}

}  // namespace tfcpp::kernels
