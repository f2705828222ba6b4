#include "tfcpp/numpy/linalg.h"

#include <cfloat>

#include "numpy/promotion.h"
#include "ops/arguments.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/numpy/math.h"
#include "tfcpp/numpy/shapes.h"
#include "tfcpp/numpy/statistics.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/linalg.h"

namespace tfcpp::np {
namespace {

/// A product of two arrays, in the dtype in which they meet.
template <class Product>
Tensor product(const ArrayLike& a, const ArrayLike& b, Product compute) {
  const DType dtype = promote_types(a.dtype(), b.dtype());
  const DType wide = dtype == uint64 ? int64 : working_type(dtype);
  return tf::cast(compute(astype(a, wide), astype(b, wide)), dtype);
}

Tensor as_inexact(const ArrayLike& x) { return x.to_tensor(inexact_or_double(x.dtype())); }

Tensor euclidean_norm(const Tensor& x, const Axes& axes) {
  return np::sqrt(sum(np::square(np::abs(x)), {.axis = axes, .keepdims = true}));
}

// These two keep their axes.
Tensor vector_norm(const Tensor& x, double p, std::int64_t axis) {
  const Tensor sizes = np::abs(x);
  if (p == inf) return max(sizes, {axis, true});
  if (p == -inf) return min(sizes, {axis, true});
  const SumOptions over{.axis = axis, .dtype = sizes.dtype(), .keepdims = true};
  return p == 0 ? sum(sizes != 0, over) : power(sum(power(sizes, p), over), 1 / p);
}

Tensor matrix_norm(const Tensor& x, const linalg::NormOrder& order, const Axes& axes) {
  const std::int64_t rows = axes.list()[0];
  const std::int64_t columns = axes.list()[1];
  const double p = order.p.value_or(0);
  const auto extreme = p > 0 ? np::max : np::min;
  if (std::abs(p) == 1) return extreme(vector_norm(x, 1, rows), {columns, true});
  if (std::abs(p) == inf) return extreme(vector_norm(x, 1, columns), {rows, true});
  const Tensor values = tf::svd(moveaxis(x, axes, {-2, -1}), {.compute_uv = false}).s;
  return np::expand_dims(order.p ? extreme(values, {-1}) : sum(values, {-1}), axes);
}

}  // namespace

Tensor dot(const ArrayLike& a, const ArrayLike& b) {
  return product(a, b, [](const Tensor& x, const Tensor& y) {
    if (ndim(x) == 0 || ndim(y) == 0) return x * y;
    return tf::tensordot(x, y, {x.rank() - 1, std::max(y.rank() - 2, 0)});
  });
}

Tensor matmul(const ArrayLike& x1, const ArrayLike& x2) {
  return product(x1, x2, [](const Tensor& x, const Tensor& y) {
    Tensor result = tf::matmul(x.rank() == 1 ? x[newaxis] : x, y.rank() == 1 ? y(tf::all, newaxis) : y);
    if (x.rank() == 1) result = tf::squeeze(result, {-2});
    return y.rank() == 1 ? tf::squeeze(result, {-1}) : result;
  });
}

Tensor outer(const ArrayLike& a, const ArrayLike& b) { return np::multiply(ravel(a)(tf::all, newaxis), ravel(b)); }

namespace linalg {

Tensor norm(const ArrayLike& x, const NormOptions& options) {
  const Tensor values = as_inexact(x);
  const auto& [p, name] = options.ord;
  std::vector<std::int64_t> axes = options.axis.list();
  for (int axis = 0; !options.axis.given() && axis < ndim(values); ++axis) axes.push_back(axis);

  const bool is_default = !p && name.empty();
  const double size = std::abs(p.value_or(0));
  Tensor kept;
  if (axes.size() == 1   ? is_default || p == 2
      : axes.size() == 2 ? is_default || name == "fro"
                         : is_default && !options.axis.given())
    kept = euclidean_norm(values, axes);
  else if (axes.size() == 1 && p)
    kept = vector_norm(values, *p, axes[0]);
  else if (axes.size() == 2 && (name == "nuc" || size == 1 || size == 2 || size == inf))
    kept = matrix_norm(values, options.ord, axes);
  else
    throw InvalidArgumentError("norm: over ", axes.size(), " axes there is no order '", p ? detail::concat(*p) : name,
                               "'. One axis takes a number, and two take 1, 2, inf, their negatives, 'fro' or 'nuc'");
  return options.keepdims || axes.empty() ? kept : tf::squeeze(kept, {axes});
}

Tensor det(const ArrayLike& a) { return tf::det(as_inexact(a)); }
Tensor inv(const ArrayLike& a) { return tf::inv(as_inexact(a)); }

Tensor solve(const ArrayLike& a, const ArrayLike& b) {
  const DType dtype = promote_types(inexact_or_double(a.dtype()), inexact_or_double(b.dtype()));
  const Tensor matrix = a.to_tensor(dtype);
  const Tensor rhs = with_trailing_axes(b.to_tensor(dtype), ndim(b) == 1 ? 1 : 0);
  const Tensor batch = tf::broadcast_dynamic_shape(tf::shape(matrix)[slice(none, -2)], tf::shape(rhs)[slice(none, -2)]);
  const auto batched = [&](const Tensor& m) { return tf::broadcast_to(m, {batch, tf::shape(m)[slice(-2, none)]}); };
  const Tensor x = tf::solve(batched(matrix), batched(rhs));
  return ndim(b) == 1 ? tf::squeeze(x, {-1}) : x;
}

Lstsq lstsq(const ArrayLike& a, const ArrayLike& b, const LstsqOptions& options) {
  if (ndim(a) != 2 || ndim(b) < 1 || ndim(b) > 2)
    throw InvalidArgumentError("lstsq: expected a matrix, and a vector or a matrix, got ranks ", ndim(a), " and ",
                               ndim(b));
  const DType dtype = promote_types(inexact_or_double(a.dtype()), inexact_or_double(b.dtype()));
  const DType wide = promote_types(dtype, float64);
  const Tensor matrix = a.to_tensor(wide);
  const Tensor rhs = with_trailing_axes(b.to_tensor(wide), 2 - ndim(b));
  const Tensor rows = size_along(matrix, 0);
  const Tensor columns = size_along(matrix, 1);

  const auto [s, u, v] = tf::svd(matrix);
  const Tensor rcond = options.rcond ? asarray(*options.rcond < 0 ? DBL_EPSILON : *options.rcond)
                                     : tf::cast(tf::maximum(rows, columns), float64) * DBL_EPSILON;
  const Tensor counts = s > rcond * tf::reduce_max(s);
  const Tensor inverse = tf::cast(tf::divide_no_nan(tf::cast(counts, float64), s), wide);
  const Tensor x = tf::matmul(v * inverse, tf::matmul(u, rhs, {.adjoint_a = true}));
  const Tensor rank = tf::reduce_sum(tf::cast(counts, int32));
  const Tensor errors = sum(np::square(np::abs(tf::matmul(matrix, x) - rhs)), {.axis = 0});
  const Tensor reported = tf::where((rank == columns) & (rows > columns), size_along(errors, 0), 0);
  return {tf::cast(ndim(b) == 1 ? x(tf::all, 0) : x, dtype), tf::cast(errors[slice(none, reported)], real_dtype(dtype)),
          rank, tf::cast(s, real_dtype(dtype))};
}

}  // namespace linalg
}  // namespace tfcpp::np
