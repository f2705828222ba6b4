#pragma once

#include "kernels/kernel.h"

namespace tfcpp::kernels {

struct GatherShape {
  std::int64_t outer;
  std::int64_t choices;  // The length of the axis that is indexed.
  std::int64_t indices;
  std::size_t slice_bytes;
  DType index_type;
};
/// Inputs: the values, then the indices. Throws for an index out of range.
Kernel gather(const GatherShape& shape, int threads);

/// Element `i` of int32 or int64 `indices`.
inline std::int64_t index_at(const void* indices, DType type, std::int64_t i) {
  return type == int32 ? static_cast<const std::int32_t*>(indices)[i] : static_cast<const std::int64_t*>(indices)[i];
}

}  // namespace tfcpp::kernels
