#include "tfcpp/core/dtype_info.h"

#include <cmath>

#include "tfcpp/core/literal.h"

namespace tfcpp {
namespace {

DTypeLimits floating_limits(int fraction_bits, int max_exponent) {
  const long double epsilon = std::ldexp(1.0L, -fraction_bits);
  const long double max = std::ldexp(2 - epsilon, max_exponent);
  return {-max, max, epsilon};
}

Tensor scalar_of(long double value, DType dtype) {
  if (is_floating(dtype)) return Literal(value).to_tensor(dtype);
  return (value < 0 ? Literal(static_cast<std::int64_t>(value)) : Literal(static_cast<std::uint64_t>(value)))
      .to_tensor(dtype);
}

}  // namespace

bool is_unsigned(DType dtype) { return is_integer(dtype) && dtype_name(dtype).starts_with('u'); }

DType real_dtype(DType dtype) { return dtype == complex64 ? float32 : dtype == complex128 ? float64 : dtype; }

DTypeLimits limits_of(DType dtype) {
  if (dtype == float16) return floating_limits(10, 15);
  if (dtype == bfloat16) return floating_limits(7, 127);
  if (dtype == float32) return floating_limits(23, 127);
  if (dtype == float64) return floating_limits(52, 1023);
  if (!is_integer(dtype)) throw InvalidArgumentError("Expected an integer or floating-point dtype, got ", dtype);
  const long double count = std::ldexp(1.0L, static_cast<int>(8 * size_of(dtype)));
  return is_unsigned(dtype) ? DTypeLimits{0, count - 1, 1} : DTypeLimits{-count / 2, count / 2 - 1, 1};
}

Tensor dtype_min(DType dtype) { return scalar_of(limits_of(dtype).min, dtype); }
Tensor dtype_max(DType dtype) { return scalar_of(limits_of(dtype).max, dtype); }

}  // namespace tfcpp
