#pragma once

#include <string>
#include <vector>

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"

namespace tfcpp {

Tensor cast(const Operand& x, DType dtype, const NameOptions& options = {});
/// Casts after clamping to what `dtype` can hold.
Tensor saturate_cast(const Tensor& value, DType dtype, const NameOptions& options = {});
/// The same bytes as another type. A change of element size adds or removes a last axis.
Tensor bitcast(const Tensor& input, DType type, const NameOptions& options = {});

Tensor realdiv(const Operand& x, const Operand& y, const NameOptions& options = {});
// These two round towards zero, as C++ does.
Tensor truncatediv(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor truncatemod(const Operand& x, const Operand& y, const NameOptions& options = {});

/// Each of these is both `tf::math::name` and `tf::name`.
inline namespace math {

// Two operands broadcast together, and must have one dtype. A literal takes the other's.
Tensor add(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor subtract(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor multiply(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor divide_no_nan(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor floormod(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor pow(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor maximum(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor minimum(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor squared_difference(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor equal(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor not_equal(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor less(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor less_equal(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor greater(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor greater_equal(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor logical_and(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor logical_or(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor divide(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor floordiv(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor truediv(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor mod(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor logical_xor(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor nextafter(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor atan2(const Operand& y, const Operand& x, const NameOptions& options = {});
/// 0 where `y` is 0, whatever `x` is.
Tensor multiply_no_nan(const Operand& x, const Operand& y, const NameOptions& options = {});
// These three are 0 where `x` is 0, whatever `y` is.
Tensor xdivy(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor xlogy(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor xlog1py(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor scalar_mul(const Operand& scalar, const Tensor& x, const NameOptions& options = {});

Tensor abs(const Tensor& x, const NameOptions& options = {});
Tensor negative(const Tensor& x, const NameOptions& options = {});
Tensor sign(const Tensor& x, const NameOptions& options = {});
Tensor square(const Tensor& x, const NameOptions& options = {});
Tensor sqrt(const Tensor& x, const NameOptions& options = {});
Tensor rsqrt(const Tensor& x, const NameOptions& options = {});
Tensor reciprocal(const Tensor& x, const NameOptions& options = {});
Tensor reciprocal_no_nan(const Tensor& x, const NameOptions& options = {});
Tensor exp(const Tensor& x, const NameOptions& options = {});
Tensor expm1(const Tensor& x, const NameOptions& options = {});
Tensor log(const Tensor& x, const NameOptions& options = {});
Tensor log1p(const Tensor& x, const NameOptions& options = {});
Tensor sin(const Tensor& x, const NameOptions& options = {});
Tensor cos(const Tensor& x, const NameOptions& options = {});
Tensor tan(const Tensor& x, const NameOptions& options = {});
Tensor asin(const Tensor& x, const NameOptions& options = {});
Tensor acos(const Tensor& x, const NameOptions& options = {});
Tensor atan(const Tensor& x, const NameOptions& options = {});
Tensor sinh(const Tensor& x, const NameOptions& options = {});
Tensor cosh(const Tensor& x, const NameOptions& options = {});
Tensor tanh(const Tensor& x, const NameOptions& options = {});
Tensor asinh(const Tensor& x, const NameOptions& options = {});
Tensor acosh(const Tensor& x, const NameOptions& options = {});
Tensor atanh(const Tensor& x, const NameOptions& options = {});
Tensor sigmoid(const Tensor& x, const NameOptions& options = {});
Tensor log_sigmoid(const Tensor& x, const NameOptions& options = {});
Tensor softplus(const Tensor& x, const NameOptions& options = {});
Tensor floor(const Tensor& x, const NameOptions& options = {});
Tensor ceil(const Tensor& x, const NameOptions& options = {});
Tensor round(const Tensor& x, const NameOptions& options = {});
Tensor rint(const Tensor& x, const NameOptions& options = {});
Tensor is_nan(const Tensor& x, const NameOptions& options = {});
Tensor is_inf(const Tensor& x, const NameOptions& options = {});
Tensor is_finite(const Tensor& x, const NameOptions& options = {});
Tensor logical_not(const Tensor& x, const NameOptions& options = {});

Tensor add_n(const std::vector<Tensor>& inputs, const NameOptions& options = {});
Tensor clip_by_value(const Tensor& t, const Operand& clip_value_min, const Operand& clip_value_max,
                     const NameOptions& options = {});

struct ReduceOptions {
  Axes axis{};
  bool keepdims = false;
  std::string name{};
};
Tensor reduce_sum(const Tensor& input, const ReduceOptions& options = {});
Tensor reduce_mean(const Tensor& input, const ReduceOptions& options = {});
Tensor reduce_prod(const Tensor& input, const ReduceOptions& options = {});
Tensor reduce_max(const Tensor& input, const ReduceOptions& options = {});
Tensor reduce_min(const Tensor& input, const ReduceOptions& options = {});
Tensor reduce_all(const Tensor& input, const ReduceOptions& options = {});
Tensor reduce_any(const Tensor& input, const ReduceOptions& options = {});

struct ArgOptions {
  int axis = 0;
  DType output_type = int64;
  std::string name{};
};
Tensor argmax(const Tensor& input, const ArgOptions& options = {});
Tensor argmin(const Tensor& input, const ArgOptions& options = {});

}  // namespace math

inline namespace linalg {

struct MatmulOptions {
  bool transpose_a = false;
  bool transpose_b = false;
  bool adjoint_a = false;
  bool adjoint_b = false;
  /// int32, for int8 or uint8 operands. Unset, it is the operands' dtype.
  DType output_type = invalid;
  std::string name{};
};
/// Multiplies the last two axes. Those before them broadcast.
Tensor matmul(const Tensor& a, const Tensor& b, const MatmulOptions& options = {});

}  // namespace linalg
}  // namespace tfcpp
