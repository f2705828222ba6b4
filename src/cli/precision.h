#pragma once

#include "tfcpp/core/tensor.h"

namespace tfcpp::cli {

/// The array as `dtype`, which must be the same kind of number and have the range for every value.
Tensor with_precision(const Tensor& array, DType dtype);

}  // namespace tfcpp::cli
