#include "tfcpp/ops/math.h"

#include <cmath>

#include "ops/arguments.h"
#include "tfcpp/core/dtype_info.h"
#include "tfcpp/ops/complex.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

/// The nearest value to `bound`, on the side of zero, that `dtype` holds.
Tensor bound_within(long double bound, DType dtype) {
  const DTypeLimits limits = limits_of(dtype);
  if (bound <= limits.min) return dtype_min(dtype);
  if (bound >= limits.max) return dtype_max(dtype);
  if (is_integer(dtype)) return Literal(static_cast<std::int64_t>(bound)).to_tensor(dtype);
  const long double spacing = bound == 0 ? 1 : std::scalbn(limits.epsilon, std::ilogb(bound));
  return Literal(std::trunc(bound / spacing) * spacing).to_tensor(dtype);
}

}  // namespace

Tensor cast(const Operand& x, DType dtype, const NameOptions& options) {
  const Tensor input = x.to_tensor();
  return input.dtype() == dtype ? input : raw_ops::Cast(input, dtype, {.name = options.name});
}

Tensor saturate_cast(const Tensor& value, DType dtype, const NameOptions& options) {
  if (is_complex(value.dtype())) {
    const auto part = [&](const Tensor& x) {
      return saturate_cast(x, real_dtype(dtype), is_complex(dtype) ? NameOptions() : options);
    };
    return is_complex(dtype) ? complex(part(real(value)), part(imag(value)), options) : part(real(value));
  }
  const DTypeLimits limits = limits_of(real_dtype(dtype));
  const Tensor low = bound_within(limits.min, value.dtype());
  const Tensor high = bound_within(limits.max, value.dtype());
  return cast(clip_by_value(value, low, high), dtype, options);
}

Tensor bitcast(const Tensor& input, DType type, const NameOptions& options) {
  return raw_ops::Bitcast(input, type, options);
}

Tensor realdiv(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::RealDiv, x, y, options);
}
Tensor truncatediv(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::TruncateDiv, x, y, options);
}
Tensor truncatemod(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::TruncateMod, x, y, options);
}

inline namespace math {

Tensor add(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(Operand::common_dtype(x, y) == string ? raw_ops::Add : raw_ops::AddV2, x, y, options);
}
Tensor subtract(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Sub, x, y, options);
}
Tensor multiply(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Mul, x, y, options);
}
Tensor divide_no_nan(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::DivNoNan, x, y, options);
}
Tensor floormod(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::FloorMod, x, y, options);
}
Tensor pow(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Pow, x, y, options);
}
Tensor maximum(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Maximum, x, y, options);
}
Tensor minimum(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Minimum, x, y, options);
}
Tensor squared_difference(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::SquaredDifference, x, y, options);
}
Tensor equal(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Equal, x, y, options);
}
Tensor not_equal(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::NotEqual, x, y, options);
}
Tensor less(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Less, x, y, options);
}
Tensor less_equal(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::LessEqual, x, y, options);
}
Tensor greater(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Greater, x, y, options);
}
Tensor greater_equal(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::GreaterEqual, x, y, options);
}
Tensor logical_and(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::LogicalAnd, x, y, options);
}
Tensor logical_or(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::LogicalOr, x, y, options);
}
Tensor floordiv(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::FloorDiv, x, y, options);
}
Tensor nextafter(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::NextAfter, x, y, options);
}
Tensor multiply_no_nan(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::MulNoNan, x, y, options);
}
Tensor xdivy(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Xdivy, x, y, options);
}
Tensor xlogy(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Xlogy, x, y, options);
}
Tensor xlog1py(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::Xlog1py, x, y, options);
}
Tensor atan2(const Operand& y, const Operand& x, const NameOptions& options) {
  return binary(raw_ops::Atan2, y, x, options);
}
Tensor mod(const Operand& x, const Operand& y, const NameOptions& options) { return floormod(x, y, options); }
Tensor truediv(const Operand& x, const Operand& y, const NameOptions& options) { return divide(x, y, options); }

Tensor logical_xor(const Operand& x, const Operand& y, const NameOptions& options) {
  const DType dtype = Operand::common_dtype(x, y);
  if (dtype != bool_) throw InvalidArgumentError("logical_xor: expected bool tensors, got ", dtype);
  return not_equal(x, y, options);
}

Tensor scalar_mul(const Operand& scalar, const Tensor& x, const NameOptions& options) {
  const Tensor factor = scalar.to_tensor(x.dtype());
  if (factor.rank() != 0) throw InvalidArgumentError("scalar_mul: expected a scalar, got shape ", factor.shape());
  return multiply(factor, x, options);
}

Tensor divide(const Operand& x, const Operand& y, const NameOptions& options) {
  const DType dtype = Operand::common_dtype(x, y);
  const Tensor a = x.to_tensor(dtype);
  const Tensor b = y.to_tensor(dtype);
  if (!is_integer(dtype) || a.dtype() != b.dtype()) return raw_ops::RealDiv(a, b, options);
  const DType real = size_of(dtype) < 4 ? float32 : float64;
  return raw_ops::RealDiv(cast(a, real), cast(b, real), options);
}

Tensor abs(const Tensor& x, const NameOptions& options) {
  if (!is_complex(x.dtype())) return raw_ops::Abs(x, options);
  return raw_ops::ComplexAbs(x, {.Tout = real_dtype(x.dtype()), .name = options.name});
}

Tensor negative(const Tensor& x, const NameOptions& options) { return raw_ops::Neg(x, options); }
Tensor sign(const Tensor& x, const NameOptions& options) { return raw_ops::Sign(x, options); }
Tensor square(const Tensor& x, const NameOptions& options) { return raw_ops::Square(x, options); }
Tensor sqrt(const Tensor& x, const NameOptions& options) { return raw_ops::Sqrt(x, options); }
Tensor rsqrt(const Tensor& x, const NameOptions& options) { return raw_ops::Rsqrt(x, options); }
Tensor reciprocal(const Tensor& x, const NameOptions& options) { return raw_ops::Reciprocal(x, options); }
Tensor exp(const Tensor& x, const NameOptions& options) { return raw_ops::Exp(x, options); }
Tensor log(const Tensor& x, const NameOptions& options) { return raw_ops::Log(x, options); }
Tensor log1p(const Tensor& x, const NameOptions& options) { return raw_ops::Log1p(x, options); }
Tensor sin(const Tensor& x, const NameOptions& options) { return raw_ops::Sin(x, options); }
Tensor cos(const Tensor& x, const NameOptions& options) { return raw_ops::Cos(x, options); }
Tensor tanh(const Tensor& x, const NameOptions& options) { return raw_ops::Tanh(x, options); }
Tensor sigmoid(const Tensor& x, const NameOptions& options) { return raw_ops::Sigmoid(x, options); }
Tensor softplus(const Tensor& x, const NameOptions& options) { return raw_ops::Softplus(x, options); }
Tensor floor(const Tensor& x, const NameOptions& options) { return raw_ops::Floor(x, options); }
Tensor ceil(const Tensor& x, const NameOptions& options) { return raw_ops::Ceil(x, options); }
// libtensorflow's kernel turns every integer into 0.
Tensor round(const Tensor& x, const NameOptions& options) {
  return is_integer(x.dtype()) ? x : raw_ops::Round(x, options);
}
Tensor is_nan(const Tensor& x, const NameOptions& options) { return raw_ops::IsNan(x, options); }
Tensor is_finite(const Tensor& x, const NameOptions& options) { return raw_ops::IsFinite(x, options); }
Tensor logical_not(const Tensor& x, const NameOptions& options) { return raw_ops::LogicalNot(x, options); }
Tensor expm1(const Tensor& x, const NameOptions& options) { return raw_ops::Expm1(x, options); }
Tensor tan(const Tensor& x, const NameOptions& options) { return raw_ops::Tan(x, options); }
Tensor asin(const Tensor& x, const NameOptions& options) { return raw_ops::Asin(x, options); }
Tensor acos(const Tensor& x, const NameOptions& options) { return raw_ops::Acos(x, options); }
Tensor atan(const Tensor& x, const NameOptions& options) { return raw_ops::Atan(x, options); }
Tensor sinh(const Tensor& x, const NameOptions& options) { return raw_ops::Sinh(x, options); }
Tensor cosh(const Tensor& x, const NameOptions& options) { return raw_ops::Cosh(x, options); }
Tensor asinh(const Tensor& x, const NameOptions& options) { return raw_ops::Asinh(x, options); }
Tensor acosh(const Tensor& x, const NameOptions& options) { return raw_ops::Acosh(x, options); }
Tensor atanh(const Tensor& x, const NameOptions& options) { return raw_ops::Atanh(x, options); }
Tensor rint(const Tensor& x, const NameOptions& options) { return raw_ops::Rint(x, options); }
Tensor is_inf(const Tensor& x, const NameOptions& options) { return raw_ops::IsInf(x, options); }
Tensor reciprocal_no_nan(const Tensor& x, const NameOptions& options) { return divide_no_nan(1, x, options); }
Tensor log_sigmoid(const Tensor& x, const NameOptions& options) { return negative(softplus(-x), options); }

Tensor add_n(const std::vector<Tensor>& inputs, const NameOptions& options) { return raw_ops::AddN(inputs, options); }

Tensor clip_by_value(const Tensor& t, const Operand& clip_value_min, const Operand& clip_value_max,
                     const NameOptions& options) {
  Tensor clipped = maximum(minimum(t, clip_value_max), clip_value_min, options);
  if (!clipped.shape().is_compatible_with(t.shape()))
    throw InvalidArgumentError("clip_by_value: the bounds would broadcast shape ", t.shape(), " to ", clipped.shape());
  return clipped;
}

Tensor reduce_sum(const Tensor& input, const ReduceOptions& options) { return reduce(raw_ops::Sum, input, options); }
Tensor reduce_mean(const Tensor& input, const ReduceOptions& options) { return reduce(raw_ops::Mean, input, options); }
Tensor reduce_prod(const Tensor& input, const ReduceOptions& options) { return reduce(raw_ops::Prod, input, options); }
Tensor reduce_max(const Tensor& input, const ReduceOptions& options) { return reduce(raw_ops::Max, input, options); }
Tensor reduce_min(const Tensor& input, const ReduceOptions& options) { return reduce(raw_ops::Min, input, options); }
Tensor reduce_all(const Tensor& input, const ReduceOptions& options) { return reduce(raw_ops::All, input, options); }
Tensor reduce_any(const Tensor& input, const ReduceOptions& options) { return reduce(raw_ops::Any, input, options); }

Tensor argmax(const Tensor& input, const ArgOptions& options) {
  return raw_ops::ArgMax(input, index_scalar(options.axis), {.output_type = options.output_type, .name = options.name});
}

Tensor argmin(const Tensor& input, const ArgOptions& options) {
  return raw_ops::ArgMin(input, index_scalar(options.axis), {.output_type = options.output_type, .name = options.name});
}

}  // namespace math

Tensor linalg::matmul(const Tensor& a, const Tensor& b, const MatmulOptions& options) {
  if ((options.transpose_a && options.adjoint_a) || (options.transpose_b && options.adjoint_b))
    throw InvalidArgumentError("matmul: an operand can be transposed or adjoint, but not both");
  const bool flip_a = options.transpose_a || options.adjoint_a;
  const bool flip_b = options.transpose_b || options.adjoint_b;
  const bool converts = options.output_type != invalid && (options.output_type != a.dtype() || a.dtype() != b.dtype());
  const auto is_matrix = [](const Tensor& x) { return x.shape().has_rank() && x.rank() <= 2; };
  // One op can only transpose and the others can only take adjoints, so conjugates make up the difference.
  if (is_matrix(a) && is_matrix(b) && !converts) {
    const auto product = [&](const Tensor& x, const Tensor& y) {
      return raw_ops::MatMul(x, y, {.transpose_a = flip_a, .transpose_b = flip_b, .name = options.name});
    };
    if (!options.adjoint_a && !options.adjoint_b) return product(a, b);
    return product(options.adjoint_a ? conj(a) : a, options.adjoint_b ? conj(b) : b);
  }
  const Tensor x = options.transpose_a ? conj(a) : a;
  const Tensor y = options.transpose_b ? conj(b) : b;
  if (converts)
    return raw_ops::BatchMatMulV3(x, y, options.output_type, {.adj_x = flip_a, .adj_y = flip_b, .name = options.name});
  return raw_ops::BatchMatMulV2(x, y, {.adj_x = flip_a, .adj_y = flip_b, .name = options.name});
}

}  // namespace tfcpp
