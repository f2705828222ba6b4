#include "tfcpp/numpy/shapes.h"

#include <numeric>

#include "numpy/promotion.h"
#include "ops/arguments.h"
#include "tfcpp/ops/rearrange.h"

namespace tfcpp::np {
namespace {

using Positions = std::vector<std::int64_t>;

/// `axes` counted from the front, of which none may come twice.
Positions positions_of(const Axes& axes, std::int64_t rank) {
  Positions positions;
  for (const std::int64_t axis : axes.list()) {
    const int position = Shape(Dims(rank, -1)).axis_index(axis);
    if (std::ranges::count(positions, position) > 0) throw InvalidArgumentError("Axis ", axis, " is given twice");
    positions.push_back(position);
  }
  return positions;
}

Tensor with_rank_at_least(const Tensor& x, int rank) {
  return ndim(x) >= rank ? x : with_rank_at_least(x[newaxis], rank);
}

std::vector<Tensor> each_with_rank_at_least(const Arrays& arrays, int rank) {
  std::vector<Tensor> tensors = arrays.tensors();
  for (Tensor& tensor : tensors) tensor = with_rank_at_least(tensor, rank);
  return tensors;
}

std::vector<Tensor> in_one_dtype(std::vector<Tensor> tensors) {
  if (tensors.empty()) throw InvalidArgumentError("Expected at least one array to join");
  DType dtype = tensors[0].dtype();
  for (const Tensor& tensor : tensors) dtype = promote_types(dtype, tensor.dtype());
  for (Tensor& tensor : tensors) tensor = tf::cast(tensor, dtype);
  return tensors;
}

std::vector<Tensor> split_at(const ArrayLike& ary, const ArrayLike& where, int given_axis, bool needs_equal_parts) {
  const auto [x, axis] = along(ary.to_tensor(), given_axis);
  Positions cuts = array(where, {int64}).to_vector<std::int64_t>();
  if (ndim(where) == 0) {
    const std::int64_t parts = cuts[0];
    const std::int64_t size = x.shape()[axis];
    if (parts <= 0 || size < 0 || (needs_equal_parts && size % parts != 0))
      throw InvalidArgumentError("Cannot split axis ", axis, " of shape ", x.shape(), " into ", parts,
                                 needs_equal_parts ? " equal" : "", " parts");
    cuts.clear();
    for (std::int64_t i = 1; i < parts; ++i) cuts.push_back(i * (size / parts) + std::min(i, size % parts));
  }
  std::vector<Tensor> parts;
  std::vector<Index> indices(axis + 1, tf::all);
  for (std::size_t i = 0; i <= cuts.size(); ++i) {
    indices.back() = slice(i > 0 ? cuts[i - 1] : 0, i < cuts.size() ? Index::Bound(cuts[i]) : none);
    parts.push_back(x.subscript(indices));
  }
  return parts;
}

}  // namespace

Arrays::Arrays(std::initializer_list<ArrayLike> arrays) {
  for (const ArrayLike& array : arrays) tensors_.push_back(array.to_tensor());
  tensors_ = in_one_dtype(tensors_);
}

Arrays::Arrays(const std::vector<Tensor>& arrays) : tensors_(in_one_dtype(arrays)) {}

Tensor reshape(const ArrayLike& a, const ShapeLike& shape) { return tf::reshape(a.to_tensor(), shape); }
Tensor ravel(const ArrayLike& a) { return tf::reshape(a.to_tensor(), {-1}); }
Tensor broadcast_to(const ArrayLike& array, const ShapeLike& shape) {
  return tf::broadcast_to(array.to_tensor(), shape);
}
Tensor transpose(const ArrayLike& a, const Axes& axes) {
  return tf::transpose(a.to_tensor(), {.perm = axes.given() ? Axes(positions_of(axes, ndim(a))) : axes});
}
Tensor swapaxes(const ArrayLike& a, int axis1, int axis2) { return swap_axes(a.to_tensor(), axis1, axis2); }
Tensor squeeze(const ArrayLike& a, const AxesOptions& options) { return tf::squeeze(a.to_tensor(), {options.axis}); }

Tensor expand_dims(const ArrayLike& a, const Axes& axis) {
  Tensor x = a.to_tensor();
  Positions positions = positions_of(axis, ndim(x) + std::ssize(axis.list()));
  std::ranges::sort(positions);
  for (const std::int64_t position : positions) x = tf::expand_dims(x, static_cast<int>(position));
  return x;
}

Tensor moveaxis(const ArrayLike& a, const Axes& source, const Axes& destination) {
  const Tensor x = a.to_tensor();
  const Positions from = positions_of(source, ndim(x));
  const Positions to = positions_of(destination, x.rank());
  if (from.size() != to.size())
    throw InvalidArgumentError("moveaxis: expected a destination for each of ", from.size(), " axes, got ", to.size());
  Positions order(x.rank(), -1);
  for (std::size_t i = 0; i < from.size(); ++i) order[to[i]] = from[i];
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (std::ranges::count(from, axis) == 0) *std::ranges::find(order, -1) = axis;
  }
  return tf::transpose(x, {.perm = order});
}

Tensor flip(const ArrayLike& m, const AxesOptions& options) {
  Positions every(ndim(m));
  std::iota(every.begin(), every.end(), 0);
  return tf::reverse(m.to_tensor(), options.axis.given() ? options.axis : Axes(every));
}

Tensor concatenate(const Arrays& arrays, const ConcatenateOptions& options) {
  std::vector<Tensor> tensors = arrays.tensors();
  for (Tensor& tensor : tensors) tensor = along(tensor, options.axis).first;
  return tf::concat(tensors, options.axis.value_or(0));
}

Tensor append(const ArrayLike& arr, const ArrayLike& values, const FlatAxisOptions& options) {
  return concatenate({arr, values}, {options.axis});
}

Tensor stack(const Arrays& arrays, const FirstAxisOptions& options) {
  return tf::stack(arrays.tensors(), {options.axis});
}
Tensor vstack(const Arrays& tup) { return tf::concat(each_with_rank_at_least(tup, 2), 0); }

Tensor hstack(const Arrays& tup) {
  const std::vector<Tensor> tensors = each_with_rank_at_least(tup, 1);
  return tf::concat(tensors, tensors[0].rank() == 1 ? 0 : 1);
}

std::vector<Tensor> unstack(const ArrayLike& x, const FirstAxisOptions& options) {
  return tf::unstack(x.to_tensor(), {.axis = options.axis});
}

std::vector<Tensor> split(const ArrayLike& ary, const ArrayLike& indices_or_sections, const FirstAxisOptions& options) {
  return split_at(ary, indices_or_sections, options.axis, true);
}

std::vector<Tensor> array_split(const ArrayLike& ary, const ArrayLike& indices_or_sections,
                                const FirstAxisOptions& options) {
  return split_at(ary, indices_or_sections, options.axis, false);
}

Tensor tile(const ArrayLike& a, const ShapeLike& reps) {
  const Tensor& counts = reps.tensor();
  if (counts.size() < 0) throw InvalidArgumentError("tile: expected reps of known length, got ", counts.spec());
  const Tensor x = with_rank_at_least(a.to_tensor(), static_cast<int>(counts.size()));
  return tf::tile(x, tf::concat({tf::ones({x.rank() - counts.size()}, {.dtype = counts.dtype()}), counts}, 0));
}

Tensor repeat(const ArrayLike& a, const ArrayLike& repeats, const FlatAxisOptions& options) {
  if (is_inexact(repeats.dtype())) throw InvalidArgumentError("repeat: expected integer counts, got ", repeats.dtype());
  return tf::repeat(a.to_tensor(), repeats.to_tensor(int32), {options.axis});
}

Tensor roll(const ArrayLike& a, std::int64_t shift, const FlatAxisOptions& options) {
  const Tensor whole = a.to_tensor();
  const auto [x, axis] = along(whole, options.axis);
  return tf::reshape(tf::roll(x, shift, axis), sizes_of(whole));
}

}  // namespace tfcpp::np
