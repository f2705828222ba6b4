#include "keras/layers/spatial_axes.h"

#include <algorithm>
#include <numeric>

#include "tfcpp/ops/math.h"
#include "tfcpp/ops/rearrange.h"

namespace tfcpp::keras::layers {
namespace {

using Integers = std::vector<std::int64_t>;

/// Moves the first `count` of the axes after the batch behind the others.
Tensor rotate_axes(const Tensor& x, int rank, int count) {
  Integers order(rank + 2);
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + 1, order.begin() + 1 + count, order.end());
  return transpose(x, {.perm = order});
}

}  // namespace

void require_int32(const Integers& numbers, std::string_view what) {
  if (std::ranges::all_of(numbers, std::in_range<std::int32_t, std::int64_t>)) return;
  throw InvalidArgumentError("Expected the numbers of ", what, " to be below 2^31, got ", detail::join(numbers));
}

Tensor to_channels_last(const Tensor& x, int rank, ChannelOrder order) {
  return order == ChannelOrder::channels_last ? x : rotate_axes(x, rank, 1);
}

Tensor from_channels_last(const Tensor& x, int rank, ChannelOrder order) {
  return order == ChannelOrder::channels_last ? x : rotate_axes(x, rank, rank);
}

ScaledShape::ScaledShape(const Tensor& x, const Integers& factors, const Integers& offsets) {
  Integers dims = x.shape().with_rank(static_cast<int>(factors.size())).as_list();
  for (std::size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] >= 0 || factors[i] == 0) dims[i] = std::max<std::int64_t>(dims[i] * factors[i] + offsets[i], 0);
  }
  require_int32(dims, "the result's shape");
  known_ = dims;
  sizes_ =
      known_.is_fully_defined() ? Sizes(dims).tensor() : shape(x) * Sizes(factors).tensor() + Sizes(offsets).tensor();
}

Tensor ScaledShape::describe(const Tensor& y) const {
  y.set_shape(known_);
  return y;
}

Tensor pad_with_zeros(const Tensor& x, const std::vector<std::array<std::int64_t, 2>>& amounts, ChannelOrder order) {
  std::vector<std::int32_t> flat;
  for (const auto& ends : on_all_axes(amounts, {0, 0}, order)) flat.insert(flat.end(), ends.begin(), ends.end());
  return pad(x, Tensor::copy_of(flat, Shape{std::ssize(amounts) + 2, 2}));
}

Tensor repeat_along(const Tensor& x, int axis, std::int64_t times) {
  if (times == 1) return x;
  const int place = x.shape().axis_index(axis);
  Integers factors(x.rank(), 1);
  factors[place] = times;
  const ScaledShape result(x, factors, Integers(x.rank(), 0));
  factors.insert(factors.begin() + place, 1);
  return result.describe(reshape(tile(expand_dims(x, place + 1), factors), result.sizes()));
}

Tensor enlarge(const Tensor& x, const Integers& factors, ChannelOrder order, image::ResizeMethod interpolation) {
  const int rank = static_cast<int>(factors.size());
  x.set_shape(x.shape().with_rank(rank + 2));
  if (interpolation == image::ResizeMethod::nearest) {
    Tensor result = x;
    for (int i = 0; i < rank; ++i) result = repeat_along(result, first_spatial_axis(order) + i, factors[i]);
    return result;
  }
  const Tensor images = to_channels_last(x, rank, order);
  const ScaledShape result(images, on_all_axes<std::int64_t>(factors, 1), Integers(rank + 2, 0));
  const Tensor resized = image::resize(images, result.sizes()[slice(1, -1)], {.method = interpolation});
  return from_channels_last(result.describe(resized), rank, order);
}

}  // namespace tfcpp::keras::layers
