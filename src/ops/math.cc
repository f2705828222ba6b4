#include "tfcpp/ops/math.h"

#include "ops/arguments.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

template <class Options>
Tensor binary(Tensor (*op)(const Tensor&, const Tensor&, const Options&), const Operand& x, const Operand& y,
              const NameOptions& options) {
  const DType dtype = Operand::common_dtype(x, y);
  return op(x.to_tensor(dtype), y.to_tensor(dtype), {.name = options.name});
}

template <class Options>
Tensor reduce(Tensor (*op)(const Tensor&, const Tensor&, const Options&), const Tensor& input,
              const ReduceOptions& options) {
  const Tensor axes = options.axis.given() ? index_vector(options.axis.list()) : all_axes(input);
  return op(input, axes, {.keep_dims = options.keepdims, .name = options.name});
}

}  // namespace

Tensor cast(const Operand& x, DType dtype, const NameOptions& options) {
  const Tensor input = x.to_tensor();
  return input.dtype() == dtype ? input : raw_ops::Cast(input, dtype, {.name = options.name});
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
  return raw_ops::ComplexAbs(x, {.Tout = x.dtype() == complex64 ? float32 : float64, .name = options.name});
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
Tensor round(const Tensor& x, const NameOptions& options) { return raw_ops::Round(x, options); }
Tensor is_nan(const Tensor& x, const NameOptions& options) { return raw_ops::IsNan(x, options); }
Tensor is_finite(const Tensor& x, const NameOptions& options) { return raw_ops::IsFinite(x, options); }
Tensor logical_not(const Tensor& x, const NameOptions& options) { return raw_ops::LogicalNot(x, options); }

Tensor add_n(const std::vector<Tensor>& inputs, const NameOptions& options) { return raw_ops::AddN(inputs, options); }

Tensor clip_by_value(const Tensor& t, const Operand& clip_value_min, const Operand& clip_value_max,
                     const NameOptions& options) {
  return maximum(minimum(t, clip_value_max), clip_value_min, options);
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
  const auto is_matrix = [](const Tensor& x) { return x.shape().has_rank() && x.rank() <= 2; };
  if (is_matrix(a) && is_matrix(b)) {
    return raw_ops::MatMul(
        a, b, {.transpose_a = options.transpose_a, .transpose_b = options.transpose_b, .name = options.name});
  }
  // The batched op can only take adjoints, so a complex input is conjugated to make up for it.
  const auto operand = [](const Tensor& x, bool transposed) {
    return transposed && is_complex(x.dtype()) ? raw_ops::Conj(x) : x;
  };
  return raw_ops::BatchMatMulV2(operand(a, options.transpose_a), operand(b, options.transpose_b),
                                {.adj_x = options.transpose_a, .adj_y = options.transpose_b, .name = options.name});
}

}  // namespace tfcpp
