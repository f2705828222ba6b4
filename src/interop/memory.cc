#include "tfcpp/interop/memory.h"

#include <cstring>

namespace tfcpp::interop {
namespace {

Shape checked_shape(const StridedMemory& memory) {
  const Shape shape(Dims(memory.shape.begin(), memory.shape.end()));
  if (!is_plain(memory.dtype) || !shape.is_fully_defined())
    throw InvalidArgumentError("Expected an array of numbers or bools with a full shape, got ",
                               TensorSpec{shape, memory.dtype});
  if (!memory.byte_strides.empty() && memory.byte_strides.size() != memory.shape.size())
    throw InvalidArgumentError("Expected a stride for each axis of ", shape, ", got ", memory.byte_strides.size());
  if (memory.data == nullptr && shape.num_elements() > 0)
    throw InvalidArgumentError("Expected the elements of an array of shape ", shape, ", got a null pointer");
  return shape;
}

/// The axes from `first_axis` on lie in one piece of memory.
struct Run {
  std::size_t first_axis;
  std::int64_t bytes;
};

Run longest_run(const StridedMemory& memory) {
  Run run{memory.shape.size(), static_cast<std::int64_t>(size_of(memory.dtype))};
  for (; run.first_axis > 0; --run.first_axis) {
    const std::size_t axis = run.first_axis - 1;
    if (!memory.byte_strides.empty() && memory.shape[axis] != 1 && memory.byte_strides[axis] != run.bytes) break;
    run.bytes *= memory.shape[axis];
  }
  return run;
}

/// Returns the end of what it wrote.
std::byte* gather(const StridedMemory& memory, const Run& run, std::size_t axis, const std::byte* from, std::byte* to) {
  if (axis == run.first_axis) return static_cast<std::byte*>(std::memcpy(to, from, run.bytes)) + run.bytes;
  for (std::int64_t i = 0; i < memory.shape[axis]; ++i)
    to = gather(memory, run, axis + 1, from + i * memory.byte_strides[axis], to);
  return to;
}

}  // namespace

Tensor copy_memory(const StridedMemory& memory) {
  Tensor copy = Tensor::uninitialized(memory.dtype, checked_shape(memory));
  if (copy.size() > 0)
    gather(memory, longest_run(memory), 0, static_cast<const std::byte*>(memory.data), copy.mutable_bytes().data());
  return copy;
}

Tensor borrow_memory(const StridedMemory& memory, std::shared_ptr<const void> owner) {
  const Shape shape = checked_shape(memory);
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(memory.data) % size_of(memory.dtype) == 0;
  if (shape.num_elements() == 0 || !is_aligned || longest_run(memory).first_axis > 0) return copy_memory(memory);
  return {memory.dtype, shape, Buffer::borrow(memory.data, std::move(owner))};
}

}  // namespace tfcpp::interop
