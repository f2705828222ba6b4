#include "autodiff/rule.h"
#include "ops/arguments.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::autodiff {
namespace {

using S = const Step&;

Tensor same(S s) { return s.grad(); }
Tensor reshaped(S s) { return reshape(s.grad(), sizes_of(s.in(0))); }

/// An axis argument, counted from the front of `of`.
int static_axis(S s, const Tensor& axis, const Tensor& of) {
  const auto value = static_ints(axis);
  if (!value || !of.shape().has_rank())
    throw UnimplementedError("The gradient of " + s.op.op->name + " needs a known axis and rank");
  return of.shape().axis_index((*value)[0]);
}

/// The subscript that applies `index` to `axis`.
std::vector<Index> on_axis(int axis, const Index& index) {
  std::vector<Index> indices(axis, all);
  indices.push_back(index);
  return indices;
}

Tensor concat_gradient(S s) {
  const int axis = static_axis(s, s.op.inputs.back(), s.out());
  if (s.out().shape()[axis] >= 0) {
    std::int64_t start = 0;
    for (std::size_t i = 0; i < s.wanted; ++i) start += s.in(i).shape()[axis];
    return s.grad().subscript(on_axis(axis, slice(start, start + s.in(s.wanted).shape()[axis])));
  }
  Tensor start = index_scalar(0);
  for (std::size_t i = 0; i < s.wanted; ++i) start += shape(s.in(i))[axis];
  return gather(s.grad(), range(start, start + shape(s.in(s.wanted))[axis]), {.axis = axis});
}

Tensor unpack_gradient(S s) {
  std::vector<Tensor> parts(s.op.outputs.size());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = s.grad(i);
  return raw_ops::Pack(parts, {.axis = s.attr<std::int64_t>("axis")});
}

Tensor pack_gradient(S s) {
  const auto axis = static_cast<int>(s.attr<std::int64_t>("axis"));
  if (axis >= 0) return s.grad().subscript(on_axis(axis, s.wanted));
  std::vector<Index> indices{ellipsis, s.wanted};
  indices.insert(indices.end(), -axis - 1, all);
  return s.grad().subscript(indices);
}

/// The permutation of `rank` axes that moves the `count` at `from` to `to`.
std::vector<std::int64_t> moving(int rank, int from, int count, int to) {
  std::vector<std::int64_t> order;
  for (int axis = 0; axis < rank; ++axis) {
    if (axis < from || axis >= from + count) order.push_back(axis);
  }
  for (int i = 0; i < count; ++i) order.insert(order.begin() + to + i, from + i);
  return order;
}

Tensor gather_gradient(S s) {
  if (s.attr<std::int64_t>("batch_dims") != 0) throw UnimplementedError("GatherV2 has no gradient rule for batch_dims");
  const int axis = static_axis(s, s.in(2), s.in(0));
  const Tensor count = shape(s.in(0))[axis];
  if (axis == 0) return raw_ops::UnsortedSegmentSum(s.grad(), s.in(1), count);
  const Tensor indices_first = transpose(s.grad(), {.perm = moving(s.out().rank(), axis, s.in(1).rank(), 0)});
  return transpose(raw_ops::UnsortedSegmentSum(indices_first, s.in(1), count),
                   {.perm = moving(s.in(0).rank(), 0, 1, axis)});
}

/// Rows with a negative id were dropped.
Tensor segment_sum_gradient(S s) {
  const Tensor rows = gather(s.grad(), maximum(s.in(1), 0));
  const Tensor kept =
      reshape(s.in(1) >= 0, concat({shape(s.in(1)), fill(expand_dims(rank(rows) - rank(s.in(1)), 0), 1)}, 0));
  return where(kept, rows, 0);
}

Tensor tile_gradient(S s) {
  const Tensor interleaved = reshape(stack({cast(s.in(1), int32), shape(s.in(0))}, {.axis = 1}), {-1});
  return reshape(raw_ops::Sum(reshape(s.grad(), interleaved), 2 * all_axes(s.in(0))), sizes_of(s.in(0)));
}

Tensor strided_slice_gradient(S s) {
  const Tensor sizes = shape(s.in(0), {.out_type = s.in(1).dtype()});
  return execute("StridedSliceGrad", {sizes, s.in(1), s.in(2), s.in(3), s.grad()}, s.attrs)[0];
}

}  // namespace

Rules array_rules() {
  // clang-format off
  Rules table{
      {"Identity", {{same}}},
      {"ReadVariableOp", {{same}}},
      {"PlaceholderWithDefault", {{same}}},
      {"StopGradient", {}}, {"ZerosLike", {}}, {"OnesLike", {}},
      {"Reshape", {{reshaped}}},
      {"ExpandDims", {{reshaped}}},
      {"Squeeze", {{reshaped}}},
      {"BroadcastTo", {.formulas = {same}, .broadcasts = true}},
      {"Fill", {.formulas = {nullptr, same}, .broadcasts = true}},
      {"SelectV2", {.formulas = {nullptr, [](S s) { return where(s.in(0), s.grad(), 0); },
                                          [](S s) { return where(s.in(0), 0, s.grad()); }}, .broadcasts = true}},
      {"Transpose", {{[](S s) { return raw_ops::Transpose(s.grad(), raw_ops::InvertPermutation(s.in(1))); }}}},
      {"ConcatV2", {.formulas = {concat_gradient}, .repeats = true}},
      {"Pack", {.formulas = {pack_gradient}, .repeats = true}},
      {"Unpack", {{unpack_gradient}}},
      {"Tile", {{tile_gradient}}},
      {"GatherV2", {{gather_gradient}}},
      {"UnsortedSegmentSum", {{segment_sum_gradient}}},
      {"StridedSlice", {{strided_slice_gradient}}},
      {"StridedSliceGrad", {{nullptr, nullptr, nullptr, nullptr, [](S s) {
          return execute("StridedSlice", {s.grad(), s.in(1), s.in(2), s.in(3)}, s.attrs)[0]; }}}},
  };
  // clang-format on
  // These ops only move numbers about.
  for (auto& [op, rule] : table) rule.handles_complex = true;
  return table;
}

}  // namespace tfcpp::autodiff
