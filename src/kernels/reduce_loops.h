#pragma once

#include "kernels/reduce.h"

namespace tfcpp::kernels {

/// Reduces each of `blocks` consecutive matrices of `rows` by `columns` to one row.
using ReduceLoop = void (*)(const void* in, std::int64_t blocks, std::int64_t rows, std::int64_t columns, void* out);

/// A mean's loop only sums.
ReduceLoop find_reduce_loop(Reduction reduction, DType dtype);

}  // namespace tfcpp::kernels
