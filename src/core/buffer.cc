#include "tfcpp/core/buffer.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <list>
#include <mutex>
#include <new>
#include <string>

#include "core/immortal.h"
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

using Bytes = std::shared_ptr<std::byte[]>;  // NOLINT(modernize-avoid-c-arrays)

/// Freed blocks, for the next of their size. glibc hands large ones back to the system, and faulting them in again
/// takes longer than most kernels. Nobody waits for its lock, so a child process cannot hang on it.
class SpareBlocks {
 public:
  static bool takes(std::size_t bytes) { return bytes >= kSmallest && bytes <= kMostKept / 2; }

  Bytes lend(std::size_t bytes) {
    Bytes memory = take(bytes);
    if (!memory) memory = allocate_array<std::byte>(bytes);
    std::byte* const data = memory.get();
    // The list's node is made now, so that giving it back cannot fail.
    return {data, [this, block = Blocks{{std::move(memory), bytes}}](std::byte* /*data*/) mutable { keep(block); }};
  }

 private:
  static constexpr std::size_t kSmallest = std::size_t{1} << 17U;
  static constexpr std::size_t kMostKept = std::size_t{1} << 28U;
  static constexpr std::size_t kMissesOfRepeatedWork = 12;
  struct Block {
    Bytes memory;
    std::size_t bytes;
  };
  using Blocks = std::list<Block>;

  Bytes take(std::size_t bytes) {
    Blocks dropped;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return nullptr;
    if (const auto found = std::ranges::find(blocks_, bytes, &Block::bytes); found != blocks_.end()) {
      kept_ -= bytes;
      dropped.splice(dropped.end(), blocks_, found);
      return std::move(found->memory);
    }
    // A new block takes the place of old ones, so only work that repeats makes the process larger.
    auto& [size, misses] = misses_[bytes % misses_.size()];
    misses = std::exchange(size, bytes) == bytes ? misses + 1 : 1;
    if (misses <= kMissesOfRepeatedWork) shrink_to(kept_ - std::min(kept_, bytes), dropped);
    return nullptr;
  }

  void keep(Blocks& block) {
    Blocks dropped;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return;
    kept_ += block.front().bytes;
    blocks_.splice(blocks_.begin(), block);
    shrink_to(kMostKept, dropped);
  }

  void shrink_to(std::size_t bytes, Blocks& dropped) {
    while (kept_ > bytes) {
      kept_ -= blocks_.back().bytes;
      dropped.splice(dropped.end(), blocks_, std::prev(blocks_.end()));
    }
  }

  std::mutex mutex_;
  Blocks blocks_;  // The last to be freed comes first.
  std::size_t kept_ = 0;
  std::array<std::pair<std::size_t, std::size_t>, 1021> misses_{};
};

Bytes allocate_bytes(std::size_t bytes) {
  static const Immortal<SpareBlocks> spares;
  return SpareBlocks::takes(bytes) ? spares->lend(bytes) : allocate_array<std::byte>(bytes);
}

}  // namespace

Buffer Buffer::allocate(std::size_t bytes) {
  if (bytes > kMaxBytes) throw ResourceExhaustedError("Out of memory: could not allocate ", bytes, " bytes");
  // Aligned by hand, since the allocator's aligned path is several times slower.
  std::size_t space = bytes + alignment;
  auto owner = allocate_bytes(space);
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
