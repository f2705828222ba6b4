#include "tfcpp/ops/sort.h"

#include <numeric>

#include "numpy/promotion.h"
#include "ops/arguments.h"
#include "tfcpp/numpy/indexing.h"
#include "tfcpp/numpy/math.h"
#include "tfcpp/numpy/statistics.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/statistics.h"

namespace tfcpp::np {
namespace {

/// Integers that are in the order of `x`. The ops leave the place of a NaN undefined.
Tensor sort_keys(const Tensor& x) {
  if (is_complex(x.dtype())) throw InvalidArgumentError("Sorting takes real numbers or strings, got ", x.dtype());
  if (x.dtype() == uint64) return tf::bitcast(x, int64) ^ INT64_MIN;
  Tensor y = tf::cast(tf::stop_gradient(x), working_type(x.dtype()));
  if (!is_floating(y.dtype())) return y;
  const std::int64_t largest = y.dtype() == float32 ? INT32_MAX : INT64_MAX;
  const Tensor bits = tf::bitcast(y, y.dtype() == float32 ? int32 : int64);
  const Tensor magnitude = bits & largest;
  return tf::where(tf::is_nan(y), largest, tf::where(bits < 0, -magnitude, magnitude));
}

/// The order of each row of strings, which no op gives.
Tensor string_order(const Tensor& rows) {
  const auto texts = rows.values<std::string>();
  Tensor order = Tensor::uninitialized(int64, rows.shape());
  const std::size_t length = rows.shape()[-1];
  for (std::size_t start = 0; start < texts.size(); start += length) {
    const auto row = order.mutable_values<std::int64_t>().subspan(start, length);
    std::iota(row.begin(), row.end(), 0);
    std::ranges::stable_sort(row, {}, [&](std::int64_t i) -> const std::string& { return texts[start + i]; });
  }
  return order;
}

UniqueAll distinct(const Tensor& x, bool equal_nan) {
  const Tensor order = np::argsort(x, {none});
  const Tensor sorted = take(x, order);
  const Tensor previous = sorted[slice(none, -1)];
  const Tensor next = sorted[slice(1, none)];
  Tensor differs = np::not_equal(previous, next);
  if (equal_nan) differs = differs & ~np::isnan(previous);
  const Tensor is_first = tf::concat({tf::ones_like(sorted[slice(none, 1)], {.dtype = bool_}), differs}, 0);
  const Tensor starts = tf::where(is_first)(tf::all, 0);
  const Tensor bounds = tf::concat({starts, tf::shape(order, {int64})}, 0);
  const Tensor groups = tf::cumsum(tf::cast(is_first, int64)) - 1;
  return {tf::gather(sorted, starts), tf::gather(order, starts),
          tf::reshape(tf::gather(groups, tf::invert_permutation(order)), sizes_of(x)),
          bounds[slice(1, none)] - bounds[slice(none, -1)]};
}

}  // namespace

Tensor argsort(const ArrayLike& a, const LastAxisOptions& options) {
  const auto [x, axis] = along(a.to_tensor(), options.axis);
  if (x.dtype() == string) return swap_axes(string_order(swap_axes(x, axis, -1)), axis, -1);
  return tf::cast(tf::argsort(sort_keys(x), {.axis = axis}), int64);
}

Tensor sort(const ArrayLike& a, const LastAxisOptions& options) {
  const auto [x, axis] = along(a.to_tensor(), options.axis);
  return take_along_axis(x, np::argsort(x, {axis}), axis);
}

Tensor unique(const ArrayLike& ar) { return distinct(ar.to_tensor(), true).values; }

UniqueAll unique_all(const ArrayLike& x) { return distinct(x.to_tensor(), false); }

}  // namespace tfcpp::np
