#include "tfcpp/ops/sparse.h"

#include <cmath>

#include "ops/arguments.h"
#include "ops/lengths.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::sparse {
namespace {

template <class Outputs>
SparseTensor from_outputs(const Outputs& outputs) {
  const auto& [indices, values, dense_shape] = outputs;
  return {indices, values, dense_shape};
}

Tensor longs(const Sizes& sizes) { return cast(sizes.tensor(), int64); }
Tensor every_axis(const SparseTensor& x) { return range(length_of(x.dense_shape(), 0).tensor()); }

template <class Result, class Options>
Result reduce(Result (*op)(const Tensor&, const Tensor&, const Tensor&, const Tensor&, const Options&),
              const SparseTensor& x, const ReduceOptions& options) {
  const Tensor axes = options.axis.given() ? index_vector(options.axis.list()) : every_axis(x);
  return op(x.indices(), x.values(), x.dense_shape(), axes, {options.keepdims, options.name});
}

template <class Op>
SparseTensor on_union(Op op, const SparseTensor& a, const SparseTensor& b) {
  const auto [indices, values] =
      op(a.indices(), a.values(), a.dense_shape(), b.indices(), b.values(), b.dense_shape(), {});
  return {indices, values, a.dense_shape()};
}

template <class Op, class CountedOp>
Tensor segments(Op op, CountedOp counted, const Tensor& data, const Operand& indices, const Operand& segment_ids,
                const SegmentOptions& options) {
  if (!options.num_segments) return op(data, indices.to_tensor(), segment_ids.to_tensor(), {.name = options.name});
  return counted(data, indices.to_tensor(), segment_ids.to_tensor(), options.num_segments->to_tensor(),
                 {.name = options.name});
}

}  // namespace

Tensor to_dense(const SparseTensor& sp_input, const ToDenseOptions& options) {
  const DType dtype = sp_input.dtype();
  const Tensor fill = options.default_value ? options.default_value->to_tensor(dtype) : zeros({}, {.dtype = dtype});
  return raw_ops::SparseToDense(sp_input.indices(), sp_input.dense_shape(), sp_input.values(), fill,
                                {options.validate_indices, options.name});
}

SparseTensor from_dense(const Tensor& tensor) {
  const Tensor indices = where(tensor != zeros({}, {.dtype = tensor.dtype()}));
  return {indices, gather_nd(tensor, indices), shape(tensor, {.out_type = int64})};
}

SparseTensor eye(const Operand& num_rows, const EyeOptions& options) {
  const Length rows(num_rows);
  const Length columns(options.num_columns.value_or(num_rows));
  const Tensor diagonal = range(min(rows, columns).tensor());
  return {stack({diagonal, diagonal}, {.axis = 1}), ones_like(diagonal, {.dtype = options.dtype}),
          pack_lengths({rows, columns})};
}

SparseTensor reorder(const SparseTensor& sp_input) {
  const auto [indices, values] = raw_ops::SparseReorder(sp_input.indices(), sp_input.values(), sp_input.dense_shape());
  return {indices, values, sp_input.dense_shape()};
}

SparseTensor reshape(const SparseTensor& sp_input, const Sizes& shape) {
  const auto [indices, dense_shape] = raw_ops::SparseReshape(sp_input.indices(), sp_input.dense_shape(), longs(shape));
  return {indices, sp_input.values(), dense_shape};
}

SparseTensor slice(const SparseTensor& sp_input, const Sizes& start, const Sizes& size) {
  return from_outputs(
      raw_ops::SparseSlice(sp_input.indices(), sp_input.values(), sp_input.dense_shape(), longs(start), longs(size)));
}

std::vector<SparseTensor> split(const SparseTensor& sp_input, int num_split, int axis) {
  const auto [indices, values, shapes] = raw_ops::SparseSplit(Literal(axis).to_tensor(int64), sp_input.indices(),
                                                              sp_input.values(), sp_input.dense_shape(), num_split);
  std::vector<SparseTensor> parts;
  parts.reserve(num_split);
  for (int i = 0; i < num_split; ++i) parts.emplace_back(indices[i], values[i], shapes[i]);
  return parts;
}

SparseTensor retain(const SparseTensor& sp_input, const Operand& to_retain) {
  const Tensor mask = to_retain.to_tensor(bool_);
  if (!mask.shape().is_compatible_with(sp_input.values().shape())) {
    throw InvalidArgumentError("retain: expected a flag for each value, ", sp_input.values().shape(), ", got ",
                               mask.shape());
  }
  const Tensor kept = tfcpp::reshape(where(mask), {-1});
  return {gather(sp_input.indices(), kept), gather(sp_input.values(), kept), sp_input.dense_shape()};
}

SparseTensor reset_shape(const SparseTensor& sp_input, const Sizes& new_shape) {
  const Tensor wanted = longs(new_shape);
  return {sp_input.indices(), sp_input.values(),
          checked(wanted, wanted >= sp_input.dense_shape(), "reset_shape: expected no axis to shrink")};
}

SparseTensor reset_shape(const SparseTensor& sp_input) {
  return {sp_input.indices(), sp_input.values(),
          tfcpp::maximum(tfcpp::reduce_max(sp_input.indices(), {.axis = 0}) + 1, 0)};
}

std::pair<SparseTensor, Tensor> fill_empty_rows(const SparseTensor& sp_input, const Operand& default_value) {
  const auto filled = raw_ops::SparseFillEmptyRows(sp_input.indices(), sp_input.values(), sp_input.dense_shape(),
                                                   default_value.to_tensor(sp_input.dtype()));
  return {{filled.output_indices, filled.output_values, sp_input.dense_shape()}, filled.empty_row_indicator};
}

SparseTensor transpose(const SparseTensor& sp_input, const TransposeOptions& options) {
  Tensor perm = every_axis(sp_input)[tfcpp::slice(none, none, -1)];
  if (options.perm.given()) {
    const std::vector<std::int64_t>& axes = options.perm.list();
    const int rank = sp_input.shape().has_rank() ? sp_input.shape().rank() : static_cast<int>(axes.size());
    if (!std::ranges::is_permutation(axes, std::views::iota(0, rank)))
      throw InvalidArgumentError("transpose: expected an order of ", rank, " axes, got {", detail::join(axes), "}");
    perm = index_vector(axes);
  }
  return reorder(
      {gather(sp_input.indices(), perm, {.axis = 1}), sp_input.values(), gather(sp_input.dense_shape(), perm)});
}

SparseTensor expand_dims(const SparseTensor& sp_input, const ExpandDimsOptions& options) {
  const Lengths lengths = unpack_lengths(sp_input.dense_shape());
  const int axis = Shape(Dims(lengths.size() + 1, 1)).axis_index(options.axis);
  const auto inserted = [&](const Tensor& x, const Tensor& column) {
    return tfcpp::concat({x(ellipsis, tfcpp::slice(0, axis)), column, x(ellipsis, tfcpp::slice(axis, none))}, -1);
  };
  return {inserted(sp_input.indices(), zeros(pack_lengths({length_of(sp_input.indices(), 0), 1}), {.dtype = int64})),
          sp_input.values(), inserted(sp_input.dense_shape(), ones({1}, {.dtype = int64}))};
}

SparseTensor concat(int axis, const std::vector<SparseTensor>& sp_inputs, const ConcatOptions& options) {
  if (sp_inputs.empty()) throw InvalidArgumentError("concat: expected at least one sparse tensor");
  if (sp_inputs.size() == 1) return sp_inputs[0];
  std::vector<Tensor> indices;
  std::vector<Tensor> values;
  std::vector<Tensor> shapes;
  for (const SparseTensor& input : sp_inputs) {
    indices.push_back(input.indices());
    values.push_back(input.values());
    shapes.push_back(input.dense_shape());
  }
  if (options.expand_nonconcat_dims) {
    const Tensor largest = tfcpp::reduce_max(stack(shapes), {.axis = 0});
    const Tensor axes = every_axis(sp_inputs[0]);
    const Tensor is_joined = axes == axes[axis];
    for (Tensor& dense_shape : shapes) dense_shape = where(is_joined, dense_shape, largest);
  }
  return from_outputs(raw_ops::SparseConcat(indices, values, shapes, axis));
}

SparseTensor add(const SparseTensor& a, const SparseTensor& b, const AddOptions& options) {
  const DType real = real_dtype(a.dtype());
  const double threshold = is_integer(real) ? std::ceil(options.threshold) : options.threshold;
  return from_outputs(raw_ops::SparseAdd(a.indices(), a.values(), a.dense_shape(), b.indices(), b.values(),
                                         b.dense_shape(), cast(Literal(threshold).to_tensor(float64), real)));
}

Tensor add(const SparseTensor& a, const Tensor& b) {
  return raw_ops::SparseTensorDenseAdd(a.indices(), a.values(), a.dense_shape(), b);
}
Tensor add(const Tensor& a, const SparseTensor& b) { return add(b, a); }

SparseTensor maximum(const SparseTensor& sp_a, const SparseTensor& sp_b) {
  return on_union(raw_ops::SparseSparseMaximum, sp_a, sp_b);
}
SparseTensor minimum(const SparseTensor& sp_a, const SparseTensor& sp_b) {
  return on_union(raw_ops::SparseSparseMinimum, sp_a, sp_b);
}

SparseTensor softmax(const SparseTensor& sp_input) {
  return sp_input.with_values(raw_ops::SparseSoftmax(sp_input.indices(), sp_input.values(), sp_input.dense_shape()));
}

Tensor reduce_sum(const SparseTensor& sp_input, const ReduceOptions& options) {
  return reduce(raw_ops::SparseReduceSum, sp_input, options);
}
Tensor reduce_max(const SparseTensor& sp_input, const ReduceOptions& options) {
  return reduce(raw_ops::SparseReduceMax, sp_input, options);
}
SparseTensor reduce_sum_sparse(const SparseTensor& sp_input, const ReduceOptions& options) {
  return from_outputs(reduce(raw_ops::SparseReduceSumSparse, sp_input, options));
}
SparseTensor reduce_max_sparse(const SparseTensor& sp_input, const ReduceOptions& options) {
  return from_outputs(reduce(raw_ops::SparseReduceMaxSparse, sp_input, options));
}

Tensor sparse_dense_matmul(const SparseTensor& sp_a, const Tensor& b, const MatmulOptions& options) {
  return raw_ops::SparseTensorDenseMatMul(sp_a.indices(), sp_a.values(), sp_a.dense_shape(), b,
                                          {options.adjoint_a, options.adjoint_b, options.name});
}

Tensor sparse_dense_matmul(const Tensor& a, const SparseTensor& sp_b, const MatmulOptions& options) {
  const Tensor adjoint = sparse_dense_matmul(sp_b, a, {!options.adjoint_b, !options.adjoint_a});
  return tfcpp::transpose(adjoint, {.conjugate = true, .name = options.name});
}

Tensor segment_sum(const Tensor& data, const Operand& indices, const Operand& segment_ids,
                   const SegmentOptions& options) {
  return segments(raw_ops::SparseSegmentSum, raw_ops::SparseSegmentSumWithNumSegments, data, indices, segment_ids,
                  options);
}

Tensor segment_mean(const Tensor& data, const Operand& indices, const Operand& segment_ids,
                    const SegmentOptions& options) {
  return segments(raw_ops::SparseSegmentMean, raw_ops::SparseSegmentMeanWithNumSegments, data, indices, segment_ids,
                  options);
}

Tensor segment_sqrt_n(const Tensor& data, const Operand& indices, const Operand& segment_ids,
                      const SegmentOptions& options) {
  return segments(raw_ops::SparseSegmentSqrtN, raw_ops::SparseSegmentSqrtNWithNumSegments, data, indices, segment_ids,
                  options);
}

}  // namespace tfcpp::sparse
