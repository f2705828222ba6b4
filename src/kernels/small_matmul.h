#pragma once

#include "kernels/matmul.h"

namespace tfcpp::kernels {

/// Whether the product is over sooner than oneDNN could choose how to compute it.
inline bool is_small(const MatMulShape& shape) {
  constexpr std::int64_t kMostVectorSteps = 128;
  return !shape.transpose_b && shape.rows * shape.depth <= kMostVectorSteps / ceil_div<std::int64_t>(shape.columns, 16);
}

Kernel small_matmul(const MatMulShape& shape);

}  // namespace tfcpp::kernels
