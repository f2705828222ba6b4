#include "tfcpp/core/buffer.h"

#include <atomic>
#include <new>
#include <string>

#include "tfcpp/core/error.h"

namespace tfcpp {
namespace {

// Past any address space, and far from overflow.
constexpr std::size_t kMaxBytes = std::size_t{1} << 48U;

template <class T>
std::shared_ptr<T[]> allocate_array(std::size_t count) {  // NOLINT(modernize-avoid-c-arrays): one allocation.
  try {
    return std::make_shared_for_overwrite<T[]>(count);  // NOLINT(modernize-avoid-c-arrays)
  } catch (const std::bad_alloc&) {
    throw ResourceExhaustedError("Out of memory: could not allocate ", count * sizeof(T), " bytes");
  }
}

// From this size on, glibc maps new memory for every allocation, and faulting it in takes longer than most kernels.
// So the last such block to be freed is kept, for a next one of its size.
constexpr std::size_t kAlwaysFresh = std::size_t{1} << 25U;
constexpr std::size_t kMostSpare = std::size_t{1} << 27U;

using Bytes = std::shared_ptr<std::byte[]>;  // NOLINT(modernize-avoid-c-arrays)
struct Block {
  Bytes memory;
  std::size_t bytes;
};
constinit std::atomic<Block*> spare = nullptr;

Bytes allocate_reusing(std::size_t bytes) {
  std::unique_ptr<Block> block(spare.exchange(nullptr));
  if (!block || block->bytes != bytes) {
    block = nullptr;
    block = std::make_unique<Block>(allocate_array<std::byte>(bytes), bytes);
  }
  std::byte* const data = block->memory.get();
  return {data, [held = block.release()](std::byte* /*data*/) { delete spare.exchange(held); }};
}

}  // namespace

Buffer Buffer::allocate(std::size_t bytes) {
  if (bytes > kMaxBytes) throw ResourceExhaustedError("Out of memory: could not allocate ", bytes, " bytes");
  // Aligned by hand, since the allocator's aligned path is several times slower.
  std::size_t space = bytes + alignment;
  auto owner =
      space >= kAlwaysFresh && space <= kMostSpare ? allocate_reusing(space) : allocate_array<std::byte>(space);
  void* data = owner.get();
  std::align(alignment, bytes, data, space);
  return {data, std::move(owner), Kind::owned};
}

Buffer Buffer::allocate(DType dtype, std::int64_t count) {
  const auto elements = static_cast<std::size_t>(count);
  if (elements > kMaxBytes) throw ResourceExhaustedError("Out of memory: could not allocate ", count, " elements");
  if (is_plain(dtype)) return allocate(elements * size_of(dtype));
  if (dtype != string) throw InvalidArgumentError("Only an op can make a tensor of dtype ", dtype);
  auto owner = allocate_array<std::string>(elements);
  void* data = owner.get();
  return {data, std::move(owner), Kind::owned};
}

Buffer Buffer::borrow(const void* data, std::shared_ptr<const void> owner) {
  return {const_cast<void*>(data), std::move(owner), Kind::borrowed};
}

Buffer Buffer::hold(std::shared_ptr<Opaque> object) {
  Opaque* data = object.get();
  return {data, std::move(object), Kind::opaque};
}

bool Buffer::is_exclusive(long known) const {
  if (kind_ != Kind::owned || owner_.use_count() != known) return false;
  // Orders the caller's writes after the reads of a thread that has just let go.
  std::atomic_thread_fence(std::memory_order_acquire);
  return true;
}

}  // namespace tfcpp
