// Sparse and ragged tensors. Where an op only moves values, running it on their numbers tells where each one went.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

Tensor numbers(const Tensor& values) { return range(dim(values, 0)); }
Tensor summed_into(const Tensor& rows, const Tensor& positions, const Tensor& like) {
  return raw::UnsortedSegmentSum(rows, positions, dim(like, 0));
}

/// The gradient of the output's values at `positions`, which count from 1. A value that was dropped has 0.
Tensor kept_values_gradient(S s, const Tensor& positions) {
  return gather(concat({zeros({1}, {s.out(1).dtype()}), s.grad(1)}, 0), positions);
}

Tensor reorder_gradient(S s) {
  return summed_into(s.grad(1), raw::SparseReorder(s.in(0), numbers(s.in(1)), s.in(2)).output_values, s.in(1));
}

Tensor slice_gradient(S s) {
  return kept_values_gradient(s, raw::SparseSliceGrad(numbers(s.out(1)) + 1, s.in(0), s.in(3), s.out(0)));
}

std::vector<Tensor> add_gradients(S s) {
  const auto [a, b] = raw::SparseAddGrad(numbers(s.out(1)) + 1, s.in(0), s.in(3), s.out(0));
  return {{}, kept_values_gradient(s, a), {}, {}, kept_values_gradient(s, b)};
}

/// A tie goes to the first operand.
std::vector<Tensor> extreme_gradients(S s) {
  const auto [a, b] = raw::SparseAddGrad(numbers(s.out(1)), s.in(0), s.in(3), s.out(0));
  const Tensor first = summed_into(s.in(1), a, s.out(1)) == s.out(1);
  return {{}, gather(where(first, s.grad(1), 0), a), {}, {}, gather(where(first, 0, s.grad(1)), b)};
}

std::vector<Tensor> fill_empty_rows_gradients(S s) {
  const Tensor& kept = s.out(3);
  const Tensor filled = summed_into(ones_like(kept), kept, s.out(1)) == 0;
  return {{}, gather(s.grad(1), kept), {}, reduce_sum(where(filled, s.grad(1), 0))};
}

/// Where the first input's `indices` fall in a flattened tensor of `shape`, whose axes of size 1 broadcast.
Tensor flat_positions(S s, const Tensor& shape) {
  const Tensor strides = raw::Cumprod(shape, index_scalar(0), {.exclusive = true, .reverse = true});
  return reduce_sum(minimum(s.in(0), shape - 1) * strides, {.axis = 1});
}

/// The sparse input's shape with 1 for each of `axes`.
Tensor collapsed(S s, const Tensor& axes) {
  const Tensor rank = size(s.in(2));
  return where(reduce_any(range(rank) == reshape(axes % rank, {-1, 1}), {.axis = 0}), 1, s.in(2));
}

Tensor reduce_sum_gradient(S s) { return gather(reshape(s.grad(), {-1}), flat_positions(s, collapsed(s, s.in(3)))); }

Tensor softmax_gradient(S s) {
  const auto [rows, row] = raw::Unique(flat_positions(s, collapsed(s, index_scalar(-1))));
  return (s.grad() - gather(summed_into(s.grad() * s.out(), row, rows), row)) * s.out();
}

/// `Op` of each sparse value and the dense one that it meets.
template <Tensor (*Op)(const Operand&, const Operand&, const NameOptions&)>
std::vector<Tensor> with_dense(S s) {
  const Tensor shape = joined({fill(joined({size(s.in(2)) - rank(s.in(3))}), 1), sizes(s.in(3))});
  return {Op(s.in(1), gather(reshape(s.in(3), {-1}), flat_positions(s, cast(shape, int64))), {})};
}

std::vector<Tensor> product_gradients(S s) {
  const bool adjoint_a = s.attr<bool>("adjoint_a");
  const auto as_used = [&](const Tensor& b) {
    return s.attr<bool>("adjoint_b") ? transpose(b, {.conjugate = true}) : b;
  };
  const Tensor rows = gather(s.grad(), s.in(0)(all, adjoint_a ? 1 : 0));
  const Tensor factors = gather(as_used(s.in(3)), s.in(0)(all, adjoint_a ? 0 : 1));
  const Tensor of_a = reduce_sum(rows * conjugated(factors), {.axis = 1});
  const Tensor of_b = raw::SparseTensorDenseMatMul(s.in(0), s.in(1), s.in(2), s.grad(), {.adjoint_a = !adjoint_a});
  return {{}, adjoint_a ? conjugated(of_a) : of_a, {}, as_used(of_b)};
}

Tensor dense_values_gradient(S s) { return raw::GatherNd(s.grad(), reshape(s.in(0), joined({-1, size(s.in(1))}))); }
Tensor dense_default_gradient(S s) {
  return s.grad() * sibling(s, s.type(), {s.in(0), s.in(1), zeros_like(s.in(3)), ones_like(s.in(3))});
}

std::vector<Tensor> inputs_of(S s) { return {s.op.inputs.begin(), s.op.inputs.end()}; }

std::vector<Tensor> ragged_to_tensor_gradients(S s) {
  std::vector<Tensor> inputs = inputs_of(s);
  inputs[1] = element_numbers(s.in(1));
  inputs[2] = constant(-1, {.dtype = int64});
  const Tensor origins = sibling(s, s.type(), inputs);
  return {{}, added_at(s.grad(), origins, s.in(1)), unbroadcast(where(origins < 0, s.grad(), 0), s.in(2))};
}

// A ragged tensor's values come after its splits, which have no gradient.
Tensor values_gradient(S s) { return s.grad(s.op.outputs.size() - 1); }

Tensor ragged_gather_gradient(S s) {
  std::vector<Tensor> inputs = inputs_of(s);
  inputs[s.wanted] = numbers(s.in(s.wanted));
  return summed_into(values_gradient(s), siblings(s, s.type(), inputs).back(), s.in(s.wanted));
}

Tensor to_variant_gradient(S s) {
  const Tensor& values = s.op.inputs.back();
  const Tensor splits = s.op.inputs.size() > 1 ? s.in(0) : zeros({}, {int64});
  return raw::RaggedTensorToVariantGradient(s.grad(), splits, sizes(values), values.dtype());
}

Tensor from_variant_gradient(S s) {
  const int rank = s.in(0).rank();
  if (rank > 1) throw UnimplementedError("Op RaggedTensorFromVariant has a gradient only for a scalar or a vector");
  return raw::RaggedTensorToVariant({s.op.outputs.begin(), s.op.outputs.end() - 1}, values_gradient(s),
                                    rank < 0 ? s.op.outputs.size() > 1 : rank == 1);
}

}  // namespace

Rules sparse_rules() {
  // clang-format off
  return {
      {"SparseReorder", {{nullptr, reorder_gradient}}},
      {"SparseSlice", {{nullptr, slice_gradient}}},
      {"SparseFillEmptyRows", jointly(fill_empty_rows_gradients)},
      {"SparseToDense", broadcasting({nullptr, nullptr, dense_values_gradient, dense_default_gradient})},
      {"SparseAdd", jointly(add_gradients)},
      {"SparseSparseMaximum", jointly(extreme_gradients)},
      {"SparseSparseMinimum", jointly(extreme_gradients)},
      {"SparseTensorDenseAdd", {{nullptr, [](S s) { return raw::GatherNd(s.grad(), s.in(0)); }, nullptr, same}}},
      {"SparseDenseCwiseAdd", composed<with_dense<add>>()},
      {"SparseDenseCwiseMul", composed<with_dense<multiply>>()},
      {"SparseDenseCwiseDiv", composed<with_dense<divide>>()},
      {"SparseTensorDenseMatMul", jointly(product_gradients)},
      {"SparseReduceSum", {{nullptr, reduce_sum_gradient}}},
      {"SparseSoftmax", {{nullptr, softmax_gradient}}},

      {"RaggedFillEmptyRows", jointly(fill_empty_rows_gradients)},
      {"RaggedGather", repeating({ragged_gather_gradient})},
      {"RaggedTensorToSparse", repeating({[](S s) { return shaped_like(s.grad(1), s.op.inputs.back()); }})},
      {"RaggedTensorToTensor", jointly(ragged_to_tensor_gradients)},
      {"RaggedTensorToVariant", repeating({to_variant_gradient})},
      {"RaggedTensorFromVariant", {{from_variant_gradient}}},
  };
  // clang-format on
}

}  // namespace tfcpp::autodiff
