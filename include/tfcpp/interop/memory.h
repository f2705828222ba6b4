#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tfcpp/core/tensor.h"

namespace tfcpp::interop {

/// Another library's array.
struct StridedMemory {
  const void* data = nullptr;
  DType dtype = invalid;
  std::vector<std::int64_t> shape{};
  /// The bytes from one element to the next on each axis. Empty means row-major with no gaps.
  std::vector<std::int64_t> byte_strides{};
};

Tensor copy_memory(const StridedMemory& memory);
/// Shares the memory, which must not change until `owner` is released. If it is not row-major with no gaps, or is not
/// aligned for its elements, it is copied.
Tensor borrow_memory(const StridedMemory& memory, std::shared_ptr<const void> owner);

}  // namespace tfcpp::interop
