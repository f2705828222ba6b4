#include <set>

#include "ops/lengths.h"
#include "ops/ragged/rows.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/ragged.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::ragged {
namespace {

using Parts = std::vector<RaggedTensor>;

template <class F>
auto each(const Parts& parts, F f) {
  const auto results = std::views::transform(parts, f);
  return std::vector(results.begin(), results.end());
}

/// All `parts` have one rank and one ragged rank.
RaggedTensor join(const Parts& parts, int axis) {
  if (parts[0].ragged_rank() == 0) return RaggedTensor(tfcpp::concat(each(parts, &RaggedTensor::flat_values), axis));
  const DType dtype = parts[0].row_splits().dtype();
  const auto lengths = each(parts, [&](const RaggedTensor& part) { return cast(part.row_lengths(), dtype); });
  if (axis == 0)
    return RaggedTensor::from_row_lengths(join(each(parts, &RaggedTensor::values), 0), tfcpp::concat(lengths, 0),
                                          kTrusted);
  if (axis == 1) {
    // Take the first row of each part, then the second row of each, and so on.
    const Tensor joined_lengths = tfcpp::reduce_sum(tfcpp::stack(lengths), {.axis = 0});
    const Tensor rows = parts[0].nrows();
    const Tensor order =
        tfcpp::expand_dims(tfcpp::range(rows), 1) + tfcpp::range(Length(parts.size()).as(dtype)) * rows;
    return RaggedTensor::from_row_lengths(ragged::gather(join(parts, 0), reshape(order, {-1})).values(), joined_lengths,
                                          kTrusted);
  }
  RaggedTensor first = parts[0];
  for (const RaggedTensor& part : parts) first = {first.values(), same_rows(first, part, "concat"), kTrusted};
  return {join(each(parts, &RaggedTensor::values), axis - 1), first.row_partition(), kTrusted};
}

RaggedTensor join_alike(Parts parts, int axis, int least_ragged_rank) {
  const int ragged_rank = std::max(std::ranges::max(each(parts, &RaggedTensor::ragged_rank)), least_ragged_rank);
  for (RaggedTensor& part : parts) {
    if (part.rank() != parts[0].rank())
      throw InvalidArgumentError("Expected tensors of one rank, got shapes ", parts[0].shape(), " and ", part.shape());
    part = with_ragged_rank(part, ragged_rank);
  }
  return join(parts, axis_index(parts[0], axis));
}

struct Reduction {
  Tensor (*dense)(const Tensor&, const tfcpp::ReduceOptions&);
  Tensor (*segments)(const Tensor&, const Tensor&, const Tensor&, const NameOptions&);
};

/// Combines the rows of `x` that have the same id. A result's row is as long as the longest that went into it.
RaggedTensor combine_rows(const Reduction& reduction, const RaggedTensor& x, const Tensor& ids, const Tensor& count) {
  if (x.ragged_rank() == 0) return RaggedTensor(reduction.segments(x.flat_values(), ids, count, {}));
  const auto rows =
      RowPartition::from_row_lengths(maximum(raw_ops::UnsortedSegmentMax(x.row_lengths(), ids, count), 0), kTrusted);
  const Tensor targets =
      tfcpp::gather(rows.row_splits(), tfcpp::gather(ids, x.value_rowids())) + x.row_partition().offsets_in_rows();
  return {combine_rows(reduction, x.values(), targets, rows.nvals()), rows, kTrusted};
}

RaggedTensor reduce_axis(const Reduction& reduction, const RaggedTensor& x, int axis) {
  if (x.ragged_rank() == 0) return RaggedTensor(reduction.dense(x.flat_values(), {.axis = axis}));
  if (axis == 0) return combine_rows(reduction, x, zeros_like(x.row_starts()), tfcpp::constant(1))[0];
  if (axis == 1) return combine_rows(reduction, x.values(), x.value_rowids(), x.nrows());
  return x.with_values(reduce_axis(reduction, x.values(), axis - 1));
}

RaggedTensor reduce(const Reduction& reduction, RaggedTensor x, const ReduceOptions& options) {
  if (!options.axis.given()) {
    Tensor total = reduction.dense(x.flat_values(), {.keepdims = options.keepdims});
    for (int axis = 0; options.keepdims && axis < x.ragged_rank(); ++axis) total = tfcpp::expand_dims(total, 0);
    return RaggedTensor(total);
  }
  std::set<int, std::greater<>> axes;
  for (const std::int64_t axis : options.axis.list()) axes.insert(axis_index(x, axis));
  for (const int axis : axes) x = reduce_axis(reduction, x, axis);
  if (options.keepdims) {
    for (const int axis : std::views::reverse(axes)) x = ragged::expand_dims(x, axis);
  }
  return x;
}

}  // namespace

RaggedTensor range(const Operand& limits) { return ragged::range(0, limits); }

RaggedTensor range(const Operand& starts, const Operand& limits, const RangeOptions& options) {
  const DType dtype = options.dtype == invalid ? widest_dtype({starts, limits, options.deltas}) : options.dtype;
  const auto convert = [&](const Operand& bound) { return cast(bound.to_tensor(dtype), dtype); };
  const auto [splits, values] =
      raw_ops::RaggedRange(convert(starts), convert(limits), convert(options.deltas), {options.row_splits_dtype});
  return RaggedTensor::from_row_splits(values, splits, kTrusted);
}

RaggedTensor gather(const RaggedOrDense& params, const RaggedOrDense& indices) {
  if (indices.ragged_rank() > 0) return indices.with_flat_values(ragged::gather(params, indices.flat_values()));
  const Tensor& rows = indices.flat_values();
  if (params.ragged_rank() == 0) return RaggedTensor(tfcpp::gather(params.flat_values(), rows));
  if (known_rank(rows, "gather") == 0) return ragged::gather(params, tfcpp::stack({rows})).values();
  if (rows.rank() > 1) return ragged::gather(params, with_ragged_rank(indices, rows.rank() - 1));
  const Tensor& splits = params.row_splits();
  return ragged::gather(params.values(), ragged::range(tfcpp::gather(splits, rows), tfcpp::gather(splits, rows + 1),
                                                       {.row_splits_dtype = splits.dtype()}));
}

RaggedTensor boolean_mask(const RaggedOrDense& data, const RaggedOrDense& mask) {
  const int mask_rank = known_rank(mask.flat_values(), "boolean_mask", 1) + mask.ragged_rank();
  if (mask.dtype() != bool_) throw InvalidArgumentError("boolean_mask: expected a bool mask, got ", mask.dtype());
  if (mask_rank == 1) {
    const Tensor flags =
        checked(mask, cast(data.nrows(), int64) == mask.nrows(), "boolean_mask: expected a flag for each row");
    return ragged::gather(data, reshape(where(flags), {-1}));
  }
  const RaggedTensor rows = with_ragged_rank(data, 1);
  const RaggedTensor flags = with_ragged_rank(mask, 1);
  const RowPartition shared = same_rows(rows, flags, "boolean_mask");
  const RaggedTensor kept = boolean_mask(rows.values(), flags.values());
  if (mask_rank > 2) return {kept, shared, kTrusted};
  const Tensor counts =
      raw_ops::UnsortedSegmentSum(cast(flags.flat_values(), shared.dtype()), shared.value_rowids(), shared.nrows());
  return RaggedTensor::from_row_lengths(kept, counts, kTrusted);
}

RaggedTensor expand_dims(const RaggedOrDense& input, int axis) {
  if (input.ragged_rank() == 0) return RaggedTensor(tfcpp::expand_dims(input.flat_values(), axis));
  axis = axis_index(input, axis, 1);
  if (axis == 0) return RaggedTensor::from_row_limits(input, tfcpp::stack({input.nrows()}), kTrusted);
  if (axis == 1) return RaggedTensor::from_row_splits(input, tfcpp::range(input.nrows() + 1), kTrusted);
  return input.with_values(ragged::expand_dims(input.values(), axis - 1));
}

RaggedTensor concat(const std::vector<RaggedOrDense>& values, int axis) {
  if (values.empty()) throw InvalidArgumentError("concat: expected at least one tensor");
  return join_alike({values.begin(), values.end()}, axis, 0);
}

RaggedTensor stack(const std::vector<RaggedOrDense>& values, const StackOptions& options) {
  if (values.empty()) throw InvalidArgumentError("stack: expected at least one tensor");
  Parts parts(values.begin(), values.end());
  for (RaggedTensor& part : parts) part = ragged::expand_dims(part, options.axis);
  const bool all_dense = std::ranges::max(each(parts, &RaggedTensor::ragged_rank)) == 0;
  return join_alike(parts, options.axis, all_dense ? parts[0].rank() - 1 : 0);
}

RaggedTensor reduce_sum(const RaggedTensor& input, const ReduceOptions& options) {
  return reduce({tfcpp::reduce_sum, raw_ops::UnsortedSegmentSum}, input, options);
}
RaggedTensor reduce_prod(const RaggedTensor& input, const ReduceOptions& options) {
  return reduce({tfcpp::reduce_prod, raw_ops::UnsortedSegmentProd}, input, options);
}
RaggedTensor reduce_min(const RaggedTensor& input, const ReduceOptions& options) {
  return reduce({tfcpp::reduce_min, raw_ops::UnsortedSegmentMin}, input, options);
}
RaggedTensor reduce_max(const RaggedTensor& input, const ReduceOptions& options) {
  return reduce({tfcpp::reduce_max, raw_ops::UnsortedSegmentMax}, input, options);
}

RaggedTensor reduce_mean(const RaggedTensor& input, const ReduceOptions& options) {
  const RaggedTensor total = reduce_sum(input, options);
  const RaggedTensor count = reduce_sum(input.with_flat_values(ones_like(input.flat_values())), options);
  return total.with_flat_values(total.flat_values() / count.flat_values());
}

}  // namespace tfcpp::ragged
