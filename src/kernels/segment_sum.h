#pragma once

#include "kernels/kernel.h"

namespace tfcpp::kernels {

struct SegmentSumShape {
  std::int64_t rows;
  std::int64_t segments;
  std::int64_t row_size;
  DType dtype;
  DType index_type;
};

/// Inputs: the rows, then each one's segment. A negative segment drops its row, and one too large throws.
Kernel segment_sum(const SegmentSumShape& shape, int threads);

}  // namespace tfcpp::kernels
