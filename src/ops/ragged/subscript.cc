#include "ops/lengths.h"
#include "ops/ragged/rows.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/ragged.h"

namespace tfcpp {
namespace {

using Indices = std::span<const Index>;
using Kind = Index::Kind;

bool takes_all(const Index& index) {
  return index.kind == Kind::range && !index.start && !index.stop && index.step == 1;
}

/// The positions among all values that the slice `index` takes from each row.
RaggedTensor sliced_positions(const RowPartition& rows, const Index& index) {
  if (index.step == 0) throw InvalidArgumentError("Expected a slice's step not to be 0");
  const Tensor lengths = cast(rows.row_lengths(), int64);
  const Tensor starts = cast(rows.row_starts(), int64);
  const bool forward = index.step > 0;
  const int shift = forward ? 0 : -1;
  const auto position = [&](const Index::Bound& bound, bool open_at_front) {
    if (!bound) return starts + (open_at_front ? zeros_like(lengths) : lengths) + shift;
    return starts + (*bound < 0 ? maximum(lengths + *bound, shift) : minimum(lengths + shift, *bound));
  };
  return ragged::range(position(index.start, forward), position(index.stop, !forward),
                       {.deltas = index.step, .row_splits_dtype = rows.dtype()});
}

/// Applies `indices` to the axes after the first.
RaggedTensor within_rows(const RaggedTensor& x, Indices indices) {
  if (indices.empty()) return x;
  if (x.ragged_rank() == 0) {
    std::vector<Index> with_rows{all};
    with_rows.insert(with_rows.end(), indices.begin(), indices.end());
    return RaggedTensor(x.flat_values().subscript(with_rows));
  }
  const Index& index = indices[0];
  if (index.kind == Kind::new_axis) return ragged::expand_dims(within_rows(x, indices.subspan(1)), 1);
  if (index.kind == Kind::position)
    throw InvalidArgumentError("Cannot take position ", *index.start,
                               " of a ragged axis: a row may lack it. Use a slice");
  const RaggedTensor sliced =
      takes_all(index) ? x : ragged::gather(x.values(), sliced_positions(x.row_partition(), index));
  return sliced.with_values(within_rows(sliced.values(), indices.subspan(1)));
}

RaggedTensor take(const RaggedTensor& x, Indices indices) {
  if (indices.empty()) return x;
  if (x.ragged_rank() == 0) return RaggedTensor(x.flat_values().subscript({indices.begin(), indices.end()}));
  const Index& index = indices[0];
  const Indices rest = indices.subspan(1);
  if (index.kind == Kind::new_axis) return ragged::expand_dims(take(x, rest), 0);
  if (index.kind == Kind::range)
    return within_rows(takes_all(index) ? x : ragged::gather(x, range(x.nrows())[index]), rest);

  const std::int64_t row = *index.start;
  const std::int64_t rows = x.row_splits().size() < 0 ? INT32_MAX : x.row_splits().size() - 1;
  if (row >= rows || row < -rows) throw InvalidArgumentError("Row ", row, " is out of range for shape ", x.shape());
  const std::int64_t split = row < 0 ? row - 1 : row;
  return take(ragged::gather(x.values(), range(x.row_splits()[split], x.row_splits()[split + 1])), rest);
}

}  // namespace

RaggedTensor RaggedTensor::subscript(const std::vector<Index>& indices) const {
  const auto count = [&](Kind kind) { return std::ranges::count(indices, kind, &Index::kind); };
  if (partitions_.empty() || count(Kind::ellipsis) == 0) return take(*this, indices);
  const std::int64_t skipped =
      known_rank(flat_values_, "RaggedTensor") + ragged_rank() - count(Kind::position) - count(Kind::range);
  if (count(Kind::ellipsis) > 1 || skipped < 0)
    throw InvalidArgumentError("Expected at most one ellipsis and ", rank(), " subscripts for shape ", shape());
  std::vector<Index> spelled = indices;
  spelled.insert(spelled.erase(std::ranges::find(spelled, Kind::ellipsis, &Index::kind)), skipped, all);
  return take(*this, spelled);
}

}  // namespace tfcpp
