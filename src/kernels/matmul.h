#pragma once

#include "kernels/kernel.h"

namespace tfcpp::kernels {

/// A float32 product of `rows` by `depth` and `depth` by `columns`. Either factor may be stored transposed.
struct MatMulShape {
  std::int64_t rows;
  std::int64_t depth;
  std::int64_t columns;
  bool transpose_a;
  bool transpose_b;
};

Kernel matmul(const MatMulShape& shape, int threads);

}  // namespace tfcpp::kernels
