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

/// The same without the rows of zeros. Outputs: a table with one more row than the input, and as int32 each segment's
/// row in it. Row 0 is zeros, for all the empty segments, and a row that no segment names is not written.
Kernel compact_segment_sum(const SegmentSumShape& shape, int threads);

}  // namespace tfcpp::kernels
