#pragma once

#include "kernels/kernel.h"
#include "tfcpp/core/shape.h"

namespace tfcpp::kernels {

/// One truth value for each axis.
using AxisFlags = SmallVector<std::uint8_t, 8>;

enum class Reduction : std::uint8_t { sum, mean, product, maximum, minimum };

/// Whether the kernels here take this dtype.
inline bool can_reduce(DType dtype) { return dtype == float32 || dtype == float64 || dtype == int32 || dtype == int64; }

/// Reduces the axes of `input` that are true in `reduced`. A mean needs a floating dtype.
Kernel reduce(Reduction reduction, const TensorSpec& input, const AxisFlags& reduced, int threads);

/// The position of the first greatest element along `axis`. NaN is never the greatest.
Kernel argmax(const TensorSpec& input, int axis, DType output_type, int threads);

}  // namespace tfcpp::kernels
