// Row partitions.
#include "ops/ragged/rows.h"

#include "ops/arguments.h"
#include "ops/lengths.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/segment.h"
#include "tfcpp/ops/statistics.h"

namespace tfcpp {
namespace {

Tensor position_vector(const Operand& operand, const char* what) {
  Tensor vector = ragged::as_positions(operand);
  if (!vector.shape().is_compatible_with({-1}))
    throw InvalidArgumentError("Expected ", what, " to be a vector, got shape ", vector.shape());
  vector.set_shape({-1});
  return vector;
}

Tensor is_sorted(const Tensor& vector) { return vector[slice(1, none)] >= vector[slice(0, -1)]; }

}  // namespace

RowPartition RowPartition::from_row_splits(const Operand& row_splits, const PartitionOptions& options) {
  const Tensor splits = position_vector(row_splits, "row_splits");
  if (splits.size() == 0) throw InvalidArgumentError("Expected row_splits to start at 0, but it is empty");
  if (!options.validate) return RowPartition(splits);
  return RowPartition(checked(splits, (splits[0] == 0) & reduce_all(is_sorted(splits)),
                              "Expected row_splits to start at 0 and never to decrease"));
}

RowPartition RowPartition::from_row_lengths(const Operand& row_lengths, const PartitionOptions& options) {
  Tensor lengths = position_vector(row_lengths, "row_lengths");
  if (options.validate) lengths = checked(lengths, lengths >= 0, "Expected row_lengths not to be negative");
  return RowPartition(concat({zeros({1}, {.dtype = lengths.dtype()}), cumsum(lengths)}, 0));
}

RowPartition RowPartition::from_value_rowids(const Operand& value_rowids, const RowCountOptions& options) {
  Tensor ids = position_vector(value_rowids, "value_rowids");
  const Tensor nrows =
      options.nrows ? cast(ragged::as_positions(*options.nrows), ids.dtype()) : maximum(reduce_max(ids) + 1, 0);
  if (options.validate) {
    const Tensor bounded = concat({zeros({1}, {.dtype = ids.dtype()}), ids, reshape(nrows, {1})}, 0);
    ids = checked(ids, reduce_all(is_sorted(bounded)) & reduce_all(ids < nrows),
                  "Expected value_rowids to be sorted, from 0 to below nrows");
  }
  return from_row_lengths(unsorted_segment_sum(ones_like(ids), ids, nrows), ragged::kTrusted);
}

Tensor RowPartition::row_starts() const { return row_splits_[slice(0, -1)]; }
Tensor RowPartition::row_limits() const { return row_splits_[slice(1, none)]; }
Tensor RowPartition::row_lengths() const { return row_limits() - row_starts(); }
Tensor RowPartition::nrows() const { return (length_of(row_splits_, 0) - 1).as(dtype()); }
Tensor RowPartition::nvals() const { return row_splits_[-1]; }

Tensor RowPartition::value_rowids() const {
  // A value's row is the number of rows that end at or before it.
  const Tensor limits = row_limits();
  const Tensor ends = unsorted_segment_sum(ones_like(limits), limits, nvals() + 1);
  return cumsum(ends)[slice(0, -1)];
}

Tensor RowPartition::offsets_in_rows() const { return range(nvals()) - gather(row_splits_, value_rowids()); }

namespace ragged {

Tensor as_positions(const Operand& operand) {
  const Tensor tensor = operand.to_tensor(int64);
  if (!is_integer(tensor.dtype())) throw InvalidArgumentError("Expected rows given by integers, got ", tensor.dtype());
  return tensor.dtype() == int32 ? tensor : cast(tensor, int64);
}

RaggedTensor with_ragged_rank(const RaggedTensor& x, int ragged_rank) {
  if (x.ragged_rank() >= ragged_rank) return x;
  const Tensor& flat = x.flat_values();
  known_rank(flat, "RaggedTensor", ragged_rank - x.ragged_rank() + 1);
  const Length rows = length_of(flat, 0);
  const Length columns = length_of(flat, 1);
  const Tensor splits = range((rows + 1).as(int64)) * columns.as(int64);
  const auto inner = RaggedTensor::from_row_splits(reshape_axes(flat, 0, 2, {rows * columns}), splits, kTrusted);
  return with_ragged_rank(x.with_flat_values(inner), ragged_rank);
}

RowPartition same_rows(const RaggedTensor& a, const RaggedTensor& b, const std::string& function) {
  if (a.row_splits().id() == b.row_splits().id()) return a.row_partition();
  const Tensor other = cast(b.row_splits(), a.row_splits().dtype());
  const Length count = length_of(a.row_splits(), 0);
  const Tensor equal = (count.tensor() == size(other)) & (a.row_splits() == fit_axis(other, 0, count));
  return RowPartition::from_row_splits(checked(a.row_splits(), equal, function + ": expected rows of the same lengths"),
                                       kTrusted);
}

int axis_index(const RaggedTensor& x, std::int64_t axis, int new_axes) {
  const int rank = known_rank(x.flat_values(), "RaggedTensor") + x.ragged_rank() + new_axes;
  if (axis < -rank || axis >= rank)
    throw InvalidArgumentError("Expected an axis from ", -rank, " to ", rank - 1, ", got ", axis);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

}  // namespace ragged
}  // namespace tfcpp
