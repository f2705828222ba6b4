#pragma once

#include <vector>

#include "kernels/kernel.h"
#include "kernels/strided.h"

/// Kernels that move elements without looking at them.
namespace tfcpp::kernels {

/// Writes `view` of input 0.
Kernel copy_view(const StridedView& view, std::size_t element_size, int threads);

/// Each of `rows` output rows is a row of each input in turn.
Kernel concatenate(std::int64_t rows, std::vector<std::size_t> row_bytes, int threads);

/// Each of `rows` rows of input `input` is a row of each output in turn.
Kernel split(std::size_t input, std::int64_t rows, std::vector<std::size_t> row_bytes, int threads);

/// Writes input 0, of shape `from`, into a larger tensor at position `before`. The rest is input 2 if `has_value`, and
/// otherwise zeros.
Kernel pad(const TensorSpec& from, const Dims& before, const Shape& to, bool has_value, int threads);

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
