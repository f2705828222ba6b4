#pragma once

#include "tfcpp/numpy/array.h"

/// Elementwise functions. Arguments broadcast, and meet in their `result_type`.
namespace tfcpp::np {

Tensor add(const ArrayLike& x1, const ArrayLike& x2);
Tensor subtract(const ArrayLike& x1, const ArrayLike& x2);
Tensor multiply(const ArrayLike& x1, const ArrayLike& x2);
Tensor divide(const ArrayLike& x1, const ArrayLike& x2);
// An integer divided by zero gives 0 in these two.
Tensor floor_divide(const ArrayLike& x1, const ArrayLike& x2);
Tensor mod(const ArrayLike& x1, const ArrayLike& x2);
Tensor power(const ArrayLike& x1, const ArrayLike& x2);
Tensor maximum(const ArrayLike& x1, const ArrayLike& x2);
Tensor minimum(const ArrayLike& x1, const ArrayLike& x2);
Tensor arctan2(const ArrayLike& x1, const ArrayLike& x2);

Tensor equal(const ArrayLike& x1, const ArrayLike& x2);
Tensor not_equal(const ArrayLike& x1, const ArrayLike& x2);
Tensor less(const ArrayLike& x1, const ArrayLike& x2);
Tensor less_equal(const ArrayLike& x1, const ArrayLike& x2);
Tensor greater(const ArrayLike& x1, const ArrayLike& x2);
Tensor greater_equal(const ArrayLike& x1, const ArrayLike& x2);
Tensor logical_and(const ArrayLike& x1, const ArrayLike& x2);
Tensor logical_or(const ArrayLike& x1, const ArrayLike& x2);
Tensor logical_xor(const ArrayLike& x1, const ArrayLike& x2);
Tensor logical_not(const ArrayLike& x);

Tensor negative(const ArrayLike& x);
Tensor abs(const ArrayLike& x);
Tensor sign(const ArrayLike& x);
Tensor square(const ArrayLike& x);
Tensor floor(const ArrayLike& x);
Tensor ceil(const ArrayLike& x);
Tensor trunc(const ArrayLike& x);
/// Halves go to the even neighbour.
Tensor round(const ArrayLike& a, int decimals = 0);
Tensor isnan(const ArrayLike& x);
Tensor isinf(const ArrayLike& x);
Tensor isfinite(const ArrayLike& x);

// Integers give the smallest float that holds them: float16 for 8 bits, float32 for 16, and else float64.
Tensor sqrt(const ArrayLike& x);
Tensor exp(const ArrayLike& x);
Tensor expm1(const ArrayLike& x);
Tensor log(const ArrayLike& x);
Tensor log1p(const ArrayLike& x);
Tensor log2(const ArrayLike& x);
Tensor log10(const ArrayLike& x);
Tensor sin(const ArrayLike& x);
Tensor cos(const ArrayLike& x);
Tensor tan(const ArrayLike& x);
Tensor arcsin(const ArrayLike& x);
Tensor arccos(const ArrayLike& x);
Tensor arctan(const ArrayLike& x);
Tensor sinh(const ArrayLike& x);
Tensor cosh(const ArrayLike& x);
Tensor tanh(const ArrayLike& x);

Tensor clip(const ArrayLike& a, const ArrayLike& a_min, const ArrayLike& a_max);
Tensor where(const ArrayLike& condition, const ArrayLike& x, const ArrayLike& y);

struct CloseOptions {
  double rtol = 1e-5;
  double atol = 1e-8;
  bool equal_nan = false;
};
Tensor isclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options = {});

// These two need values, and so cannot be traced.
bool allclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options = {});
struct ArrayEqualOptions {
  bool equal_nan = false;
};
bool array_equal(const ArrayLike& a1, const ArrayLike& a2, const ArrayEqualOptions& options = {});

}  // namespace tfcpp::np
