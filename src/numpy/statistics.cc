#include "tfcpp/numpy/statistics.h"

#include <algorithm>
#include <numeric>

#include "numpy/promotion.h"
#include "ops/arguments.h"
#include "ops/lengths.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/numpy/math.h"
#include "tfcpp/numpy/shapes.h"
#include "tfcpp/ops/complex.h"
#include "tfcpp/ops/statistics.h"

namespace tfcpp::np {
namespace {

using Reduction = Tensor (*)(const Tensor&, const tf::ReduceOptions&);

/// The dtype of a sum or a product.
DType total_type(const ArrayLike& a, DType given) {
  if (given != invalid) return given;
  return is_inexact(a.dtype()) ? a.dtype() : is_unsigned(a.dtype()) ? uint64 : int64;
}

/// `a` in a type in which sums and products wrap round as they do in `dtype`.
Tensor terms(const ArrayLike& a, DType dtype) {
  return tf::cast(astype(a, dtype), dtype == uint64 ? int64 : working_type(dtype));
}

Tensor total(Reduction op, const ArrayLike& a, DType dtype, const SumOptions& options) {
  return tf::cast(op(terms(a, dtype), {options.axis, options.keepdims}), dtype);
}

Tensor running_total(Tensor (*op)(const Tensor&, const tf::CumulativeOptions&), const ArrayLike& a,
                     const CumulativeOptions& options) {
  const DType dtype = total_type(a, options.dtype);
  const auto [x, axis] = along(terms(a, dtype), options.axis);
  return tf::cast(op(x, {.axis = axis}), dtype);
}

/// How many elements each result of a reduction covers, as int64.
Tensor reduced_count(const Tensor& x, const Axes& axis) {
  const Tensor sizes = x.shape().is_fully_defined() ? Tensor::copy_of(x.shape().dims()) : tf::shape(x, {int64});
  if (!axis.given()) return tf::reduce_prod(sizes);
  Tensor count = tf::constant(std::int64_t{1});
  for (const std::int64_t one : axis.list()) count *= sizes[one];
  return count;
}

/// `x`, checked to have an element for each result of a reduction.
Tensor not_empty(const Tensor& x, const Axes& axis, const char* function) {
  const auto has_some = [&](std::int64_t one) { return x.shape()[one] > 0; };
  if (x.size() > 0 || (axis.given() && x.rank() > 0 && std::ranges::all_of(axis.list(), has_some))) return x;
  return tf::checked(x, reduced_count(x, axis) > 0, detail::concat(function, ": expected at least one element"));
}

Tensor extreme(Reduction op, const ArrayLike& a, const ReduceOptions& options, const char* function) {
  const Tensor x = not_empty(a.to_tensor(working_type(a.dtype())), options.axis, function);
  return tf::cast(op(x, {options.axis, options.keepdims}), a.dtype());
}

Tensor position_of_extreme(Tensor (*op)(const Tensor&, const tf::ArgOptions&), const ArrayLike& a,
                           const OneAxisOptions& options) {
  const auto [x, axis] = along(a.to_tensor(working_type(a.dtype())), options.axis);
  Tensor positions = op(x, {.axis = axis});
  if (is_floating(x.dtype())) {
    const Tensor is_nan = tf::is_nan(x);
    positions = tf::where(tf::reduce_any(is_nan, {axis}), tf::argmax(tf::cast(is_nan, int32), {axis}), positions);
  }
  if (!options.keepdims) return positions;
  return options.axis ? tf::expand_dims(positions, axis) : with_trailing_axes(positions, ndim(a));
}

/// Weights in the shape of the reduced axes, laid out to broadcast against `x`.
Tensor aligned_weights(const Tensor& weights, const Tensor& x, const Axes& axis) {
  if (weights.shape().is_compatible_with(x.shape())) return weights;
  std::vector<std::int64_t> sizes;
  for (const std::int64_t one : axis.list()) sizes.push_back(x.shape()[one]);
  if (!axis.given() || !weights.shape().is_compatible_with(sizes)) {
    throw InvalidArgumentError("average: expected weights in the shape ", x.shape(),
                               " of the array, or in that of its `axis`, got ", weights.shape());
  }
  std::vector<std::int64_t> leading(sizes.size());
  std::iota(leading.begin(), leading.end(), 0);
  return moveaxis(with_trailing_axes(weights, x.rank() - weights.rank()), leading, axis);
}

}  // namespace

Tensor any(const ArrayLike& a, const ReduceOptions& options) {
  return tf::reduce_any(a.to_tensor(bool_), {options.axis, options.keepdims});
}

Tensor all(const ArrayLike& a, const ReduceOptions& options) {
  return tf::reduce_all(a.to_tensor(bool_), {options.axis, options.keepdims});
}

Tensor count_nonzero(const ArrayLike& a, const ReduceOptions& options) {
  return sum(a.to_tensor(bool_), {.axis = options.axis, .keepdims = options.keepdims});
}

Tensor max(const ArrayLike& a, const ReduceOptions& options) { return extreme(tf::reduce_max, a, options, "max"); }
Tensor min(const ArrayLike& a, const ReduceOptions& options) { return extreme(tf::reduce_min, a, options, "min"); }
Tensor argmax(const ArrayLike& a, const OneAxisOptions& options) { return position_of_extreme(tf::argmax, a, options); }
Tensor argmin(const ArrayLike& a, const OneAxisOptions& options) { return position_of_extreme(tf::argmin, a, options); }
Tensor cumsum(const ArrayLike& a, const CumulativeOptions& options) { return running_total(tf::cumsum, a, options); }
Tensor cumprod(const ArrayLike& a, const CumulativeOptions& options) { return running_total(tf::cumprod, a, options); }

Tensor sum(const ArrayLike& a, const SumOptions& options) {
  return total(tf::reduce_sum, a, total_type(a, options.dtype), options);
}

Tensor prod(const ArrayLike& a, const SumOptions& options) {
  return total(tf::reduce_prod, a, total_type(a, options.dtype), options);
}

Tensor mean(const ArrayLike& a, const SumOptions& options) {
  return total(tf::reduce_mean, a, options.dtype != invalid ? options.dtype : inexact_or_double(a.dtype()), options);
}

Tensor average(const ArrayLike& a, const AverageOptions& options) {
  const SumOptions over{.axis = options.axis, .keepdims = options.keepdims};
  if (!options.weights) return mean(a, over);
  const DType dtype = promote_types(inexact_or_double(a.dtype()), options.weights->dtype());
  const Tensor x = a.to_tensor(dtype);
  const Tensor weights = aligned_weights(options.weights->to_tensor(dtype), x, options.axis);
  const Tensor scale = sum(weights, over);
  return sum(x * weights, over) / tf::checked(scale, scale != 0, "average: the weights sum to zero");
}

Tensor var(const ArrayLike& a, const VarianceOptions& options) {
  const DType dtype = inexact_or_double(a.dtype());
  const Tensor x = a.to_tensor(working_type(dtype));
  const Tensor deviations = x - tf::reduce_mean(x, {options.axis, true});
  const Tensor squares = tf::reduce_sum(tf::real(deviations * tf::conj(deviations)), {options.axis, options.keepdims});
  const Tensor count = tf::cast(reduced_count(x, options.axis), squares.dtype());
  return tf::cast(squares / tf::maximum(count - options.ddof, 0), real_dtype(dtype));
}

Tensor std(const ArrayLike& a, const VarianceOptions& options) { return np::sqrt(var(a, options)); }

Tensor quantile(const ArrayLike& a, const ArrayLike& q, const OneAxisOptions& options) {
  const Tensor given = q.to_tensor(float64);
  const Tensor fractions =
      tf::checked(given, (given >= 0) & (given <= 1), "Expected quantiles from 0 to 1, or percentiles from 0 to 100");
  const DType dtype = inexact_or_double(result_type(a.to_tensor(), q));
  const auto [x, axis] = along(a.to_tensor(working_type(dtype)), options.axis);
  const Tensor sorted = moveaxis(np::sort(not_empty(x, axis, "quantile"), {axis}), axis, 0);
  const Tensor place = fractions * tf::cast(size_along(sorted, 0) - 1, float64);
  const Tensor low = tf::gather(sorted, tf::cast(tf::floor(place), int64));
  const Tensor high = tf::gather(sorted, tf::cast(tf::ceil(place), int64));
  const Tensor weight = with_trailing_axes(tf::cast(place - tf::floor(place), x.dtype()), x.rank() - 1);
  const Tensor between = tf::where(low == high, low, low * (1 - weight) + high * weight);
  Tensor result = tf::cast(tf::where(tf::is_nan(sorted[-1]), nan, between), dtype);
  if (!options.keepdims) return result;
  return options.axis ? tf::expand_dims(result, ndim(q) + axis) : with_trailing_axes(result, ndim(a));
}

Tensor percentile(const ArrayLike& a, const ArrayLike& q, const OneAxisOptions& options) {
  if (q.is_python_scalar()) return quantile(a, q.to_tensor(float64).item<double>() / 100, options);
  return quantile(a, np::divide(q, 100), options);
}

Tensor median(const ArrayLike& a, const OneAxisOptions& options) { return quantile(a, 0.5, options); }

}  // namespace tfcpp::np
