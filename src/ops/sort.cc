#include "tfcpp/ops/sort.h"

#include "ops/arguments.h"
#include "tfcpp/ops/bitwise.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

/// Reverses the order of values, and is its own inverse. Negation would overflow on integers.
Tensor mirrored(const Tensor& x) { return is_integer(x.dtype()) ? bitwise::invert(x) : -x; }

/// Sorts along the last axis.
TopK sort_rows(const Tensor& rows, Direction direction) {
  const TopKOptions whole{.k = size_along(rows, -1)};
  if (direction == Direction::descending) return top_k(rows, whole);
  const auto [values, indices] = top_k(mirrored(rows), whole);
  return {mirrored(values), indices};
}

Tensor sorted_part(Tensor TopK::* part, const Tensor& values, const SortOptions& options) {
  if (options.axis == -1) return identity(sort_rows(values, options.direction).*part, {options.name});
  const Tensor sorted = sort_rows(swap_axes(values, options.axis, -1), options.direction).*part;
  return swap_axes(sorted, options.axis, -1, {.name = options.name});
}

Tensor as_rows(const Tensor& x) { return reshape(x, {reduce_prod(shape(x)[slice(none, -1)]), size_along(x, -1)}); }

}  // namespace

Tensor sort(const Tensor& values, const SortOptions& options) { return sorted_part(&TopK::values, values, options); }
Tensor argsort(const Tensor& values, const SortOptions& options) {
  return sorted_part(&TopK::indices, values, options);
}

Tensor searchsorted(const Tensor& sorted_sequence, const Operand& values, const SearchSortedOptions& options) {
  const Tensor wanted = values.to_tensor(sorted_sequence.dtype());
  const Tensor places = options.side == Side::left
                            ? raw_ops::LowerBound(as_rows(sorted_sequence), as_rows(wanted), {options.out_type})
                            : raw_ops::UpperBound(as_rows(sorted_sequence), as_rows(wanted), {options.out_type});
  return reshape(places, sizes_of(wanted), {options.name});
}

Unique unique(const Tensor& x, const UniqueOptions& options) {
  const auto [y, idx] = raw_ops::Unique(x, {options.out_idx, options.name});
  return {y, idx};
}

UniqueWithCounts unique_with_counts(const Tensor& x, const UniqueOptions& options) {
  const auto [y, idx, count] = raw_ops::UniqueWithCounts(x, {options.out_idx, options.name});
  return {y, idx, count};
}

inline namespace math {

TopK top_k(const Tensor& input, const TopKOptions& options) {
  const auto [values, indices] =
      raw_ops::TopKV2(input, as_int32(options.k), {options.sorted, options.index_type, options.name});
  return {values, indices};
}

Tensor in_top_k(const Tensor& targets, const Tensor& predictions, const Operand& k, const NameOptions& options) {
  return raw_ops::InTopKV2(predictions, targets, k.to_tensor(targets.dtype()), options);
}

Tensor invert_permutation(const Operand& x, const NameOptions& options) {
  return raw_ops::InvertPermutation(x.to_tensor(), options);
}

}  // namespace math
}  // namespace tfcpp
