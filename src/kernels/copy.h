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

}  // namespace tfcpp::kernels
