#include "tfcpp/ops/ragged_tensor.h"

#include <ostream>

#include "core/thread_state.h"
#include "ops/arguments.h"
#include "ops/lengths.h"
#include "ops/ragged/rows.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/ragged.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

using ragged::as_positions;
using ragged::kTrusted;

/// How long each row of `x` is without the `padding` at its end.
Tensor unpadded_lengths(const Tensor& x, const Operand& padding) {
  Tensor present = x != padding;
  while (present.rank() > 2) present = reduce_any(present, {.axis = -1});
  const Tensor ends = where(present, range(length_of(x, 1).as(int64)) + 1, 0);
  return maximum(reduce_max(ends, {.axis = 1}), 0);
}

void print_rows(std::ostream& out, const RaggedTensor& x) {
  if (x.rank() == 0) {
    out << to_string(x.flat_values());
    return;
  }
  out << '[';
  for (std::int64_t row = 0; row < x.shape()[0]; ++row) print_rows(out << (row > 0 ? ", " : ""), x[row]);
  out << ']';
}

/// `dense` as it broadcasts against the flat values of `like`.
Tensor spread_over(Tensor dense, const RaggedTensor& like) {
  const int rank = known_rank(like.flat_values(), "RaggedTensor") + like.ragged_rank();
  if (known_rank(dense, "RaggedTensor") < like.flat_values().rank()) return dense;
  while (dense.rank() < rank) dense = expand_dims(dense, 0);
  for (int axis = 1; axis <= like.ragged_rank(); ++axis) {
    if (dense.rank() > rank || std::abs(dense.shape()[axis]) != 1)
      throw InvalidArgumentError("Cannot broadcast shape ", dense.shape(), " to the ragged shape ", like.shape());
  }
  for (int axis = 1; axis <= like.ragged_rank(); ++axis) dense = squeeze(dense, {.axis = 1});
  Lengths lengths = lengths_of(dense);
  lengths[0] = Length(like.nrows());
  dense = broadcast_to(dense, pack_lengths(lengths));
  for (RaggedTensor level = like; level.ragged_rank() > 0; level = level.values())
    dense = gather(dense, level.value_rowids());
  return dense;
}

}  // namespace

RaggedTensor::RaggedTensor(const RaggedOrDense& values, const RowPartition& rows, const PartitionOptions& options)
    : RaggedTensor(static_cast<const RaggedTensor&>(values)) {
  if (flat_values_.rank() == 0) throw InvalidArgumentError("RaggedTensor: expected values with an axis, got a scalar");
  // The ops take one dtype for all partitions.
  Tensor splits = partitions_.empty() ? rows.row_splits() : cast(rows.row_splits(), partitions_[0].dtype());
  if (options.validate) {
    splits = checked(splits, cast(rows.nvals(), int64) == cast(nrows(), int64),
                     "RaggedTensor: expected the rows to hold just as many values as there are");
  }
  partitions_.insert(partitions_.begin(), RowPartition::from_row_splits(splits, kTrusted));
}

RaggedTensor RaggedTensor::from_row_splits(const RaggedOrDense& values, const Operand& row_splits,
                                           const PartitionOptions& options) {
  return {values, RowPartition::from_row_splits(row_splits, options), options};
}

RaggedTensor RaggedTensor::from_row_lengths(const RaggedOrDense& values, const Operand& row_lengths,
                                            const PartitionOptions& options) {
  return {values, RowPartition::from_row_lengths(row_lengths, options), options};
}

RaggedTensor RaggedTensor::from_row_starts(const RaggedOrDense& values, const Operand& row_starts,
                                           const PartitionOptions& options) {
  const Tensor starts = as_positions(row_starts);
  return from_row_splits(values, concat({starts, stack({cast(values.nrows(), starts.dtype())})}, 0), options);
}

RaggedTensor RaggedTensor::from_row_limits(const RaggedOrDense& values, const Operand& row_limits,
                                           const PartitionOptions& options) {
  return from_row_splits(values, pad_axes(as_positions(row_limits), 0, {1}, {0}), options);
}

RaggedTensor RaggedTensor::from_value_rowids(const RaggedOrDense& values, const Operand& value_rowids,
                                             const RowCountOptions& options) {
  return {values, RowPartition::from_value_rowids(value_rowids, options), {options.validate}};
}

RaggedTensor RaggedTensor::from_uniform_row_length(const RaggedOrDense& values, const Operand& uniform_row_length,
                                                   const RowCountOptions& options) {
  const Length length(uniform_row_length);
  const Length rows = options.nrows ? Length(*options.nrows) : Length(values.nrows()) / max(length, 1);
  return from_row_splits(values, range((rows + 1).as(int64)) * length.as(int64), {options.validate});
}

RaggedTensor RaggedTensor::from_tensor(const Tensor& tensor, const FromTensorOptions& options) {
  if (options.lengths && options.padding)
    throw InvalidArgumentError("from_tensor: expected lengths or padding, got both");
  if (options.ragged_rank < 1)
    throw InvalidArgumentError("from_tensor: expected a ragged_rank of 1 or more, got ", options.ragged_rank);
  known_rank(tensor, "from_tensor", options.ragged_rank + 1);
  const RaggedTensor dense(tensor);
  if (!options.lengths && !options.padding) return ragged::with_ragged_rank(dense, options.ragged_rank);

  const RaggedTensor outer = ragged::with_ragged_rank(dense, options.ragged_rank - 1);
  const Tensor& rows = outer.flat_values();
  const Tensor lengths =
      options.lengths ? cast(as_positions(*options.lengths), int64) : unpadded_lengths(rows, *options.padding);
  const Tensor mask = range(length_of(rows, 1).as(int64)) < expand_dims(lengths, 1);
  return outer.with_flat_values(ragged::boolean_mask(rows, mask));
}

RaggedTensor RaggedTensor::from_sparse(const SparseTensor& st_input) {
  if (!st_input.shape().is_compatible_with({-1, -1}))
    throw InvalidArgumentError("from_sparse: expected a matrix, got shape ", st_input.shape());
  const auto rows = RowPartition::from_value_rowids(st_input.indices()(all, 0), {.nrows = st_input.dense_shape()[0]});
  const Tensor values = checked(st_input.values(), st_input.indices()(all, 1) == rows.offsets_in_rows(),
                                "from_sparse: expected each row's values at its start, in order and with no gaps");
  return {values, rows, kTrusted};
}

Shape RaggedTensor::shape() const {
  if (partitions_.empty() || !flat_values_.shape().has_rank()) return flat_values_.shape();
  Dims dims(partitions_.size() + 1, -1);
  dims[0] = std::max<std::int64_t>(row_splits().size() - 1, -1);
  for (int axis = 1; axis < flat_values_.rank(); ++axis) dims.push_back(flat_values_.shape()[axis]);
  return dims;
}

const RowPartition& RaggedTensor::row_partition() const {
  if (partitions_.empty()) throw InvalidArgumentError("Expected a ragged axis, got a dense tensor of shape ", shape());
  return partitions_[0];
}

RaggedTensor RaggedTensor::values() const {
  row_partition();
  RaggedTensor inner = *this;
  inner.partitions_.erase(inner.partitions_.begin());
  return inner;
}

std::vector<Tensor> RaggedTensor::nested_row_splits() const {
  std::vector<Tensor> splits(partitions_.size());
  std::ranges::transform(partitions_, splits.begin(), &RowPartition::row_splits);
  return splits;
}

Tensor RaggedTensor::nrows() const {
  return partitions_.empty() ? length_of(flat_values_, 0).as(int64) : row_partition().nrows();
}

Tensor RaggedTensor::bounding_shape() const {
  std::vector outer{nrows()};
  for (const RowPartition& rows : partitions_) outer.push_back(maximum(reduce_max(rows.row_lengths()), 0));
  return concat({stack(outer), tfcpp::shape(flat_values_, {.out_type = outer[0].dtype()})[slice(1, none)]}, 0);
}

RaggedTensor RaggedTensor::with_values(const RaggedOrDense& new_values) const {
  // Counts that only a run knows go unchecked, as in Python.
  const Shape old_shape = values().shape();
  const Shape new_shape = new_values.shape();
  if (old_shape.rank() > 0 && new_shape.rank() > 0 && !Shape{old_shape[0]}.is_compatible_with({new_shape[0]}))
    throw InvalidArgumentError("RaggedTensor: expected ", old_shape[0], " new values, got shape ", new_shape);
  return {new_values, row_partition(), kTrusted};
}

RaggedTensor RaggedTensor::with_flat_values(const RaggedOrDense& new_values) const {
  if (partitions_.empty()) return new_values;
  return with_values(values().with_flat_values(new_values));
}

RaggedTensor RaggedTensor::merge_dims(int outer_axis, int inner_axis) const {
  const int outer = ragged::axis_index(*this, outer_axis);
  const int inner = ragged::axis_index(*this, inner_axis);
  if (outer > inner) throw InvalidArgumentError("merge_dims: axis ", outer_axis, " comes after axis ", inner_axis);
  if (outer == inner) return *this;
  if (partitions_.empty()) {
    const Length merged = length_of(flat_values_, outer) * length_of(flat_values_, outer + 1);
    return RaggedTensor(reshape_axes(flat_values_, outer, 2, {merged})).merge_dims(outer, inner - 1);
  }
  if (outer == 0) return values().merge_dims(0, inner - 1);
  if (outer > 1) return with_values(values().merge_dims(outer - 1, inner - 1));
  const RaggedTensor rows = ragged::with_ragged_rank(values(), 1);
  return from_row_splits(rows.values(), gather(rows.row_splits(), row_splits()), kTrusted).merge_dims(1, inner - 1);
}

Tensor RaggedTensor::to_tensor(const ToTensorOptions& options) const {
  if (partitions_.empty()) {
    if (options.shape.rank() < 1) return named(flat_values_, options.name);
    const Shape batched = Shape{1}.concatenate(options.shape);
    const RaggedTensor one_row = from_row_limits(flat_values_, stack({nrows()}), kTrusted);
    return named(one_row.to_tensor({options.default_value, batched})[0], options.name);
  }
  if (!options.shape.is_compatible_with(rank() < 0 ? Shape::unknown() : Shape(Dims(rank(), -1))))
    throw InvalidArgumentError("to_tensor: expected a shape of rank ", rank(), ", got ", options.shape);
  const Tensor fill = options.default_value ? options.default_value->to_tensor(dtype()) : zeros({}, {.dtype = dtype()});
  Tensor dense =
      raw_ops::RaggedTensorToTensor(cast(partial_shape(options.shape), int64), flat_values_, fill, nested_row_splits(),
                                    std::vector<std::string>(ragged_rank(), "ROW_SPLITS"), {options.name});
  if (rank() < 0) return dense;
  Dims known = shape().dims();
  for (int axis = 0; axis < options.shape.rank(); ++axis) {
    if (options.shape[axis] >= 0) known[axis] = options.shape[axis];
  }
  dense.set_shape(known);
  return dense;
}

SparseTensor RaggedTensor::to_sparse() const {
  row_partition();
  const auto [indices, values, dense_shape] = raw_ops::RaggedTensorToSparse(nested_row_splits(), flat_values_);
  return {indices, values, dense_shape};
}

RaggedTensor::operator Tensor() const {
  if (partitions_.empty()) return flat_values_;
  throw InvalidArgumentError("Expected a dense tensor, got a ragged one of shape ", shape(),
                             ". Use to_tensor, or a function of tf::ragged such as map_flat_values");
}

std::ostream& operator<<(std::ostream& out, const RaggedTensor& tensor) {
  if (tensor.ragged_rank() == 0) return out << tensor.flat_values();
  if (tensor.flat_values().is_symbolic() || std::ranges::any_of(tensor.nested_row_splits(), &Tensor::is_symbolic))
    return out << "tf.RaggedTensor(values=" << tensor.values() << ", row_splits=" << tensor.row_splits() << ')';
  const Scope eager = eager_scope();
  print_rows(out << "<tf.RaggedTensor ", tensor);
  return out << '>';
}

RaggedTensor detail::elementwise(BinaryOperator op, const RaggedTensor& a, const RaggedTensor& b) {
  if (a.ragged_rank() == 0 && b.ragged_rank() == 0) return RaggedTensor(op(a.flat_values(), b.flat_values()));
  if (a.ragged_rank() == 0) return b.with_flat_values(op(spread_over(a, b), b.flat_values()));
  if (b.ragged_rank() == 0) return a.with_flat_values(op(a.flat_values(), spread_over(b, a)));
  if (a.rank() != b.rank())
    throw InvalidArgumentError("Expected ragged operands of one rank, got shapes ", a.shape(), " and ", b.shape());
  const RowPartition rows = ragged::same_rows(a, b, "RaggedTensor");
  return {elementwise(op, a.values(), b.values()), rows, kTrusted};
}

}  // namespace tfcpp
