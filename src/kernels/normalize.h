#pragma once

#include "kernels/kernel.h"

namespace tfcpp::kernels {

/// Gives each row of a float32 matrix mean 0 and variance 1. Inputs: the matrix, then a scale and an offset for each
/// column.
Kernel normalize_rows(std::int64_t rows, std::int64_t columns, float epsilon, int threads);

}  // namespace tfcpp::kernels
