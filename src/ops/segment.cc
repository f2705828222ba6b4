#include "tfcpp/ops/segment.h"

#include "ops/arguments.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

/// The number of rows in each segment, or 1 if it has none, shaped to divide the segments' sums.
Tensor divisors(const Tensor& data, const Operand& segment_ids, const Operand& num_segments) {
  const Tensor ids = segment_ids.to_tensor();
  const Tensor counts = unsorted_segment_sum(ones_like(ids, {int64}), ids, num_segments);
  const Tensor inner_axes = ones({rank(data) - rank(ids)}, {int32});
  return cast(reshape(maximum(counts, 1), {size_along(counts, 0), inner_axes}), data.dtype());
}

}  // namespace

inline namespace math {

Tensor segment_sum(const Tensor& data, const Operand& segment_ids, const NameOptions& options) {
  return raw_ops::SegmentSum(data, segment_ids.to_tensor(), options);
}
Tensor segment_mean(const Tensor& data, const Operand& segment_ids, const NameOptions& options) {
  return raw_ops::SegmentMean(data, segment_ids.to_tensor(), options);
}
Tensor segment_prod(const Tensor& data, const Operand& segment_ids, const NameOptions& options) {
  return raw_ops::SegmentProd(data, segment_ids.to_tensor(), options);
}
Tensor segment_max(const Tensor& data, const Operand& segment_ids, const NameOptions& options) {
  return raw_ops::SegmentMax(data, segment_ids.to_tensor(), options);
}
Tensor segment_min(const Tensor& data, const Operand& segment_ids, const NameOptions& options) {
  return raw_ops::SegmentMin(data, segment_ids.to_tensor(), options);
}

Tensor unsorted_segment_sum(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                            const NameOptions& options) {
  return raw_ops::UnsortedSegmentSum(data, segment_ids.to_tensor(), num_segments.to_tensor(), options);
}
Tensor unsorted_segment_prod(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                             const NameOptions& options) {
  return raw_ops::UnsortedSegmentProd(data, segment_ids.to_tensor(), num_segments.to_tensor(), options);
}
Tensor unsorted_segment_max(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                            const NameOptions& options) {
  return raw_ops::UnsortedSegmentMax(data, segment_ids.to_tensor(), num_segments.to_tensor(), options);
}
Tensor unsorted_segment_min(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                            const NameOptions& options) {
  return raw_ops::UnsortedSegmentMin(data, segment_ids.to_tensor(), num_segments.to_tensor(), options);
}

Tensor unsorted_segment_mean(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                             const NameOptions& options) {
  return divide(unsorted_segment_sum(data, segment_ids, num_segments), divisors(data, segment_ids, num_segments),
                options);
}

Tensor unsorted_segment_sqrt_n(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                               const NameOptions& options) {
  return divide(unsorted_segment_sum(data, segment_ids, num_segments), sqrt(divisors(data, segment_ids, num_segments)),
                options);
}

}  // namespace math
}  // namespace tfcpp
