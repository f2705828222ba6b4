#include "tfcpp/numpy/math.h"

#include <cmath>

#include "numpy/promotion.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/ops/complex.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::np {
namespace {

using Unary = Tensor (*)(const Tensor&, const NameOptions&);
using Binary = Tensor (*)(const Operand&, const Operand&, const NameOptions&);

/// `x` as `dtype` holds it, in a type that ops take.
Tensor working(const ArrayLike& x, DType dtype) { return tf::cast(x.to_tensor(dtype), working_type(dtype)); }

Tensor computed(Binary op, const ArrayLike& x1, const ArrayLike& x2, DType dtype) {
  return tf::cast(op(working(x1, dtype), working(x2, dtype), {}), dtype);
}

Tensor computed(Unary op, const ArrayLike& x, DType dtype) { return tf::cast(op(working(x, dtype), {}), dtype); }

Tensor inexact(Unary op, const ArrayLike& x) { return computed(op, x, smallest_inexact(x.dtype())); }

/// For functions that leave integers as they are.
Tensor rounding(Unary op, const ArrayLike& x) { return is_inexact(x.dtype()) ? inexact(op, x) : x.to_tensor(); }

/// For functions that have no loop for bools, and take them as int8.
DType numeric(DType dtype) { return dtype == bool_ ? int8 : dtype; }

DType not_bool(DType dtype, const char* function) {
  if (dtype == bool_) throw InvalidArgumentError(function, " does not take bools. Use logical_xor or logical_not");
  return dtype;
}

/// For uint64 and a signed integer, which no dtype holds both of.
Tensor compare_across_signs(Binary op, const ArrayLike& x1, const ArrayLike& x2) {
  const bool first_is_signed = x1.dtype() != uint64;
  const Tensor a = x1.to_tensor(first_is_signed ? int64 : uint64);
  const Tensor b = x2.to_tensor(first_is_signed ? uint64 : int64);
  const Tensor if_negative = first_is_signed ? op(-1, 1, {}) : op(1, -1, {});
  return tf::where((first_is_signed ? a : b) < 0, if_negative, op(tf::cast(a, uint64), tf::cast(b, uint64), {}));
}

Tensor compare(Binary op, const ArrayLike& x1, const ArrayLike& x2) {
  const auto mixes_signs = [](DType a, DType b) { return a == uint64 && is_integer(b) && !is_unsigned(b); };
  if (mixes_signs(x1.dtype(), x2.dtype()) || mixes_signs(x2.dtype(), x1.dtype()))
    return compare_across_signs(op, x1, x2);
  DType dtype = result_type(x1, x2);
  // A Python integer need not fit in the array's dtype to be compared with it.
  if (is_integer(dtype) && dtype != uint64 && (x1.is_python_scalar() || x2.is_python_scalar())) dtype = int64;
  return op(working(x1, dtype), working(x2, dtype), {});
}

/// `Op` on integers, with 0 where the divisor is 0.
template <Binary Op>
Tensor unless_by_zero(const Operand& x, const Operand& y, const NameOptions& /*options*/) {
  const Tensor is_zero = y == 0;
  return tf::where(is_zero, 0, Op(x, tf::where(is_zero, 1, y), {}));
}

/// It agrees with the remainder, which the floor of a rounded quotient need not: 1 // 0.1 is 9.
Tensor real_floor_divide(const Operand& x, const Operand& y, const NameOptions& /*options*/) {
  const Tensor truncated = tf::truncatemod(x, y);
  const Tensor quotient = tf::round((x - truncated) / y);
  const Tensor is_below = (truncated != 0) & ((truncated < 0) != (y < 0));
  return tf::where(y == 0, x / y, tf::where(is_below, quotient - 1, quotient));
}

Tensor logarithm(const ArrayLike& x, double base) {
  // In double precision, so that a float32 power of the base gives a whole number.
  const DType dtype = smallest_inexact(x.dtype());
  const Tensor wide = x.to_tensor(promote_types(dtype, float64));
  const Tensor estimate = tf::log(wide) / std::log(base);
  if (dtype != float64) return tf::cast(estimate, dtype);
  const Tensor whole = tf::stop_gradient(tf::round(estimate));
  const Tensor is_power = tf::is_finite(whole) & (tf::pow(base, whole) == wide);
  return estimate + tf::stop_gradient(tf::where(is_power, whole - estimate, 0));
}

}  // namespace

Tensor add(const ArrayLike& x1, const ArrayLike& x2) { return computed(tf::add, x1, x2, result_type(x1, x2)); }

Tensor subtract(const ArrayLike& x1, const ArrayLike& x2) {
  return computed(tf::subtract, x1, x2, not_bool(result_type(x1, x2), "subtract"));
}

Tensor multiply(const ArrayLike& x1, const ArrayLike& x2) {
  return computed(tf::multiply, x1, x2, result_type(x1, x2));
}

Tensor divide(const ArrayLike& x1, const ArrayLike& x2) {
  return computed(tf::divide, x1, x2, inexact_or_double(result_type(x1, x2)));
}

Tensor floor_divide(const ArrayLike& x1, const ArrayLike& x2) {
  const DType dtype = numeric(result_type(x1, x2));
  return computed(is_inexact(dtype) ? real_floor_divide : unless_by_zero<tf::floordiv>, x1, x2, dtype);
}

Tensor mod(const ArrayLike& x1, const ArrayLike& x2) {
  const DType dtype = numeric(result_type(x1, x2));
  return computed(is_inexact(dtype) ? tf::floormod : unless_by_zero<tf::floormod>, x1, x2, dtype);
}

Tensor power(const ArrayLike& x1, const ArrayLike& x2) {
  const DType dtype = numeric(result_type(x1, x2));
  if (dtype != uint64) return computed(tf::pow, x1, x2, dtype);
  return tf::cast(computed(tf::pow, x1.to_tensor(dtype), x2.to_tensor(dtype), int64), dtype);
}

Tensor maximum(const ArrayLike& x1, const ArrayLike& x2) { return computed(tf::maximum, x1, x2, result_type(x1, x2)); }
Tensor minimum(const ArrayLike& x1, const ArrayLike& x2) { return computed(tf::minimum, x1, x2, result_type(x1, x2)); }

Tensor arctan2(const ArrayLike& x1, const ArrayLike& x2) {
  return computed(tf::atan2, x1, x2, smallest_inexact(result_type(x1, x2)));
}

Tensor equal(const ArrayLike& x1, const ArrayLike& x2) { return compare(tf::equal, x1, x2); }
Tensor not_equal(const ArrayLike& x1, const ArrayLike& x2) { return compare(tf::not_equal, x1, x2); }
Tensor less(const ArrayLike& x1, const ArrayLike& x2) { return compare(tf::less, x1, x2); }
Tensor less_equal(const ArrayLike& x1, const ArrayLike& x2) { return compare(tf::less_equal, x1, x2); }
Tensor greater(const ArrayLike& x1, const ArrayLike& x2) { return compare(tf::greater, x1, x2); }
Tensor greater_equal(const ArrayLike& x1, const ArrayLike& x2) { return compare(tf::greater_equal, x1, x2); }
Tensor logical_and(const ArrayLike& x1, const ArrayLike& x2) { return x1.to_tensor(bool_) & x2.to_tensor(bool_); }
Tensor logical_or(const ArrayLike& x1, const ArrayLike& x2) { return x1.to_tensor(bool_) | x2.to_tensor(bool_); }
Tensor logical_xor(const ArrayLike& x1, const ArrayLike& x2) { return x1.to_tensor(bool_) ^ x2.to_tensor(bool_); }
Tensor logical_not(const ArrayLike& x) { return ~x.to_tensor(bool_); }

Tensor negative(const ArrayLike& x) {
  return x.dtype() == uint64 ? np::subtract(0, x) : computed(tf::negative, x, not_bool(x.dtype(), "negative"));
}

Tensor abs(const ArrayLike& x) {
  const DType dtype = x.dtype();
  if (dtype == bool_ || is_unsigned(dtype)) return x.to_tensor();
  return tf::cast(tf::abs(working(x, dtype)), real_dtype(dtype));
}

Tensor sign(const ArrayLike& x) {
  return is_unsigned(x.dtype()) ? np::minimum(x, 1) : computed(tf::sign, x, not_bool(x.dtype(), "sign"));
}

Tensor square(const ArrayLike& x) { return computed(tf::multiply, x, x, numeric(x.dtype())); }
Tensor floor(const ArrayLike& x) { return rounding(tf::floor, x); }
Tensor ceil(const ArrayLike& x) { return rounding(tf::ceil, x); }

Tensor trunc(const ArrayLike& x) {
  return rounding([](const Tensor& y, const NameOptions&) { return tf::where(y < 0, tf::ceil(y), tf::floor(y)); }, x);
}

Tensor round(const ArrayLike& a, int decimals) {
  if (decimals == 0 || (decimals > 0 && !is_inexact(a.dtype()))) return rounding(tf::round, a);
  const Tensor x = a.to_tensor(inexact_or_double(a.dtype()));
  const double scale = std::pow(10.0, std::abs(decimals));
  return tf::cast(decimals > 0 ? tf::round(x * scale) / scale : tf::round(x / scale) * scale, a.dtype());
}

Tensor isnan(const ArrayLike& x) { return np::not_equal(x, x); }

Tensor isinf(const ArrayLike& x) {
  const Tensor y = x.to_tensor(inexact_or_double(x.dtype()));
  return is_complex(y.dtype()) ? tf::is_inf(tf::real(y)) | tf::is_inf(tf::imag(y)) : tf::is_inf(y);
}

Tensor isfinite(const ArrayLike& x) { return ~(np::isnan(x) | np::isinf(x)); }

Tensor sqrt(const ArrayLike& x) { return inexact(tf::sqrt, x); }
Tensor exp(const ArrayLike& x) { return inexact(tf::exp, x); }
Tensor expm1(const ArrayLike& x) { return inexact(tf::expm1, x); }
Tensor log(const ArrayLike& x) { return inexact(tf::log, x); }
Tensor log1p(const ArrayLike& x) { return inexact(tf::log1p, x); }
Tensor log2(const ArrayLike& x) { return logarithm(x, 2); }
Tensor log10(const ArrayLike& x) { return logarithm(x, 10); }
Tensor sin(const ArrayLike& x) { return inexact(tf::sin, x); }
Tensor cos(const ArrayLike& x) { return inexact(tf::cos, x); }
Tensor tan(const ArrayLike& x) { return inexact(tf::tan, x); }
Tensor arcsin(const ArrayLike& x) { return inexact(tf::asin, x); }
Tensor arccos(const ArrayLike& x) { return inexact(tf::acos, x); }
Tensor arctan(const ArrayLike& x) { return inexact(tf::atan, x); }
Tensor sinh(const ArrayLike& x) { return inexact(tf::sinh, x); }
Tensor cosh(const ArrayLike& x) { return inexact(tf::cosh, x); }
Tensor tanh(const ArrayLike& x) { return inexact(tf::tanh, x); }

Tensor clip(const ArrayLike& a, const ArrayLike& a_min, const ArrayLike& a_max) {
  // A Python integer beyond an integer array's range is no bound at all.
  const auto within_range = [&](const ArrayLike& bound) -> ArrayLike {
    if (!bound.is_python_scalar() || bound.dtype() != int64 || !is_integer(a.dtype())) return bound;
    const DTypeLimits limits = limits_of(a.dtype());
    return static_cast<std::int64_t>(
        std::clamp<long double>(bound.to_tensor().item<std::int64_t>(), limits.min, limits.max));
  };
  return np::minimum(np::maximum(a.to_tensor(), within_range(a_min)), within_range(a_max));
}

Tensor where(const ArrayLike& condition, const ArrayLike& x, const ArrayLike& y) {
  const DType dtype = result_type(x, y);
  return tf::where(condition.to_tensor(bool_), x.to_tensor(dtype), y.to_tensor(dtype));
}

Tensor isclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options) {
  const DType dtype = inexact_or_double(result_type(a, b));
  const Tensor x = a.to_tensor(dtype);
  const Tensor y = b.to_tensor(dtype);
  const Tensor close = ((tf::abs(x - y) <= options.atol + options.rtol * tf::abs(y)) & np::isfinite(y)) | (x == y);
  return options.equal_nan ? close | (np::isnan(x) & np::isnan(y)) : close;
}

bool allclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options) {
  return tf::reduce_all(isclose(a, b, options)).item<bool>();
}

bool array_equal(const ArrayLike& a1, const ArrayLike& a2, const ArrayEqualOptions& options) {
  const Tensor x = array(a1);
  const Tensor y = array(a2);
  if (x.shape() != y.shape() || (x.dtype() == string) != (y.dtype() == string)) return false;
  const Tensor same = np::equal(x, y);
  return tf::reduce_all(options.equal_nan ? same | (np::isnan(x) & np::isnan(y)) : same).item<bool>();
}

}  // namespace tfcpp::np
