// Gathers, scatters and segments.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

/// `values` as the gradient of the first input's rows at `indices`.
IndexedSlices rows_at(S s, const Tensor& values, const Tensor& indices) {
  const Tensor dense_shape = sizes(s.in(0));
  if (indices.rank() == 1) return {values, indices, dense_shape};
  return {reshape(values, joined({size(indices), dense_shape[slice(1, none)]})), reshape(indices, {-1}), dense_shape};
}

std::int64_t batch_dims(S s) { return s.type() == "Gather" ? 0 : s.attr<std::int64_t>("batch_dims"); }

std::optional<IndexedSlices> gathered_rows(S s) {
  const auto axis = s.type() == "GatherV2" ? static_ints(s.in(2)) : Dims{0};
  const bool is_first = axis && ((*axis)[0] == 0 || (s.in(0).rank() > 0 && (*axis)[0] == -s.in(0).rank()));
  return batch_dims(s) == 0 && is_first ? std::optional(rows_at(s, s.grad(), s.in(1))) : std::nullopt;
}

Tensor gather_gradient(S s) {
  const Tensor batch = from_front(constant(batch_dims(s)), s.in(1));
  return ungather(s.grad(), s.in(0), s.in(1), s.type() == "GatherV2" ? from_front(s.in(2), s.in(0)) : batch, batch);
}

std::optional<IndexedSlices> gathered_nd_rows(S s) {
  if (s.in(1).rank() != 2 || s.in(1).shape()[1] != 1) return std::nullopt;
  return rows_at(s, s.grad(), s.in(1)(all, 0));
}

Tensor scattered_like_input(S s, const Tensor& values) {
  return sibling(s, "ScatterNd", {s.in(1), values, sizes(s.in(0), s.in(1).dtype() == int64 ? int64 : int32)});
}

Tensor at_indices(S s, const Tensor& x) { return sibling(s, "GatherNd", {x, s.in(1)}); }
Tensor updates_gradient(S s) { return at_indices(s, s.grad()); }

/// Ties share the gradient equally.
std::vector<Tensor> scatter_extreme_gradients(S s) {
  const Tensor kept = cast(s.in(0) == s.out(), s.out().dtype());
  const Tensor taken = cast(s.in(2) == at_indices(s, s.out()), s.out().dtype());
  const Tensor share = s.grad() / (kept + scattered_like_input(s, taken));
  return {share * kept, {}, at_indices(s, share) * taken};
}

Tensor partition_gradient(S s) {
  const Tensor positions = cast(element_numbers(s.in(1)), int32);
  return shaped_like(raw::DynamicStitch(siblings(s, s.type(), {positions, s.in(1)}), s.grads()), s.in(0));
}

Tensor stitch_gradient(S s) { return gather(s.grad(), s.in(s.wanted - s.op.inputs.size() / 2)); }

/// The row of each element's segment. An element with a negative id was dropped, and gets `dropped`.
Tensor of_segment(S s, const Tensor& rows, int dropped = 0) {
  const Tensor picked = gather(rows, maximum(s.in(1), 0));
  return where(aligned_in_front(s.in(1) >= 0, picked), picked, dropped);
}

/// The sum over each element's segment.
Tensor segment_total(S s, const Tensor& x) {
  return of_segment(s, raw::UnsortedSegmentSum(x, s.in(1), dim(s.out(), 0)), 1);
}

Tensor segment_sum_gradient(S s) { return of_segment(s, s.grad()); }

Tensor segment_extreme_gradient(S s) {
  const Tensor chosen = cast(s.in(0) == of_segment(s, s.out()), s.out().dtype());
  return of_segment(s, s.grad()) * divide_no_nan(chosen, segment_total(s, chosen));
}

/// A zero takes the product of the other factors, unless another of them is zero too.
Tensor segment_product_gradient(S s) {
  const Tensor is_zero = s.in(0) == 0;
  const Tensor nonzero = where(is_zero, 1, s.in(0));
  const Tensor at_zero = where(segment_total(s, cast(is_zero, int32)) > 1, 0, of_segment(s, again(s, nonzero)));
  return of_segment(s, s.grad()) * where(is_zero, at_zero, of_segment(s, s.out()) / nonzero);
}

IndexedSlices sparse_segment_rows(S s) {
  const Tensor& ids = s.in(2);
  Tensor rows = gather(s.grad(), ids);
  if (!s.type().starts_with("SparseSegmentSum")) {
    const Tensor counts =
        cast(gather(raw::UnsortedSegmentSum(ones_like(ids), ids, dim(s.out(), 0)), ids), rows.dtype());
    rows /= aligned_in_front(s.type().starts_with("SparseSegmentMean") ? counts : sqrt(counts), rows);
  }
  return rows_at(s, rows, s.in(1));
}

}  // namespace

Rules gather_rules() {
  // clang-format off
  const Rule gathers{.formulas = {gather_gradient}, .slices = gathered_rows};
  const Rule gathers_nd{.formulas = {[](S s) { return scattered_like_input(s, s.grad()); }}, .slices = gathered_nd_rows};
  const Rule sparse_segments{
      .formulas = {[](S s) { return sparse_segment_rows(s).to_dense(); }},
      .slices = [](S s) { return s.attr<bool>("sparse_gradient") ? std::optional(sparse_segment_rows(s)) : std::nullopt; }};
  return holomorphic_and({
      {"SegmentProd", {{segment_product_gradient}}},
      {"UnsortedSegmentProd", {{segment_product_gradient}}},
  }, {
      {"Gather", gathers}, {"GatherV2", gathers}, {"ResourceGather", gathers},
      {"GatherNd", gathers_nd}, {"ResourceGatherNd", gathers_nd},
      {"ScatterNd", {{nullptr, [](S s) { return sibling(s, "GatherNd", {s.grad(), s.in(0)}); }}}},
      {"ScatterNdNonAliasingAdd", {{same, nullptr, updates_gradient}}},
      {"TensorScatterAdd", {{same, nullptr, updates_gradient}}},
      {"TensorScatterSub", {{same, nullptr, [](S s) { return -updates_gradient(s); }}}},
      {"TensorScatterUpdate", {{[](S s) { return sibling(s, s.type(), {s.grad(), s.in(1), zeros_like(s.in(2))}); },
                                nullptr, updates_gradient}}},
      {"TensorScatterMax", jointly(scatter_extreme_gradients)},
      {"TensorScatterMin", jointly(scatter_extreme_gradients)},
      {"DynamicPartition", {{partition_gradient}}},
      {"DynamicStitch", repeating({stitch_gradient})},
      {"ParallelDynamicStitch", repeating({stitch_gradient})},

      {"SegmentSum", {{segment_sum_gradient}}},
      {"SegmentMean", {{[](S s) { return segment_sum_gradient(s) / segment_total(s, ones_like(s.in(0))); }}}},
      {"SegmentMax", {{segment_extreme_gradient}}},
      {"SegmentMin", {{segment_extreme_gradient}}},
      {"UnsortedSegmentSum", {{segment_sum_gradient}}},
      {"UnsortedSegmentMax", {{segment_extreme_gradient}}},
      {"UnsortedSegmentMin", {{segment_extreme_gradient}}},
      {"SparseSegmentSum", sparse_segments}, {"SparseSegmentSumWithNumSegments", sparse_segments},
      {"SparseSegmentMean", sparse_segments}, {"SparseSegmentMeanWithNumSegments", sparse_segments},
      {"SparseSegmentSqrtN", sparse_segments}, {"SparseSegmentSqrtNWithNumSegments", sparse_segments},
  });
  // clang-format on
}

}  // namespace tfcpp::autodiff
