#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "tfcpp/core/dtype.h"

namespace tfcpp {

/// What a resource or variant tensor holds in place of elements.
class Opaque {
 public:
  virtual ~Opaque() = default;
};

/// Shared ownership of a tensor's memory.
class Buffer {
 public:
  /// libtensorflow takes memory with this alignment without a copy.
  static constexpr std::size_t alignment = 64;

  Buffer() = default;
  /// Aligned, uninitialised memory.
  static Buffer allocate(std::size_t bytes);
  /// Room for `count` elements. Strings start empty; other elements are uninitialised.
  static Buffer allocate(DType dtype, std::int64_t count);
  /// Memory that `owner` keeps alive. tfcpp never writes it.
  static Buffer borrow(const void* data, std::shared_ptr<const void> owner);
  static Buffer hold(std::shared_ptr<Opaque> object);

  /// The memory from `offset` bytes on. It keeps all of this alive, and is never written.
  Buffer from(std::size_t offset) const { return {static_cast<std::byte*>(data_) + offset, owner_, Kind::borrowed}; }

  void* data() const { return data_; }
  /// The held object, if there is one and it is a `T`.
  template <class T>
  T* object() const {
    return kind_ == Kind::opaque ? dynamic_cast<T*>(static_cast<Opaque*>(data_)) : nullptr;
  }
  /// Whether the memory is ours and has no holders but the caller's `known` ones, so that a write is invisible.
  bool is_exclusive(long known = 1) const;

 private:
  enum class Kind : std::uint8_t { owned, borrowed, opaque };
  Buffer(void* data, std::shared_ptr<const void> owner, Kind kind)
      : data_(data), owner_(std::move(owner)), kind_(kind) {}

  void* data_ = nullptr;
  std::shared_ptr<const void> owner_;
  Kind kind_ = Kind::borrowed;
};

}  // namespace tfcpp
