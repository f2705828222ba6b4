#include "cli/precision.h"

#include <cmath>
#include <format>

#include "tfcpp/ops/math.h"

namespace tfcpp::cli {
namespace {

bool are_one_kind(DType a, DType b) {
  return (is_floating(a) && is_floating(b)) || (is_integer(a) && is_integer(b)) || (is_complex(a) && is_complex(b));
}

/// Complex numbers give both their parts.
Tensor as_doubles(const Tensor& array) {
  if (!is_complex(array.dtype())) return cast(array, float64);
  return {float64, {array.size(), 2}, cast(array, complex128).buffer()};
}

}  // namespace

Tensor with_precision(const Tensor& array, DType dtype) {
  if (array.dtype() == dtype) return array;
  if (!are_one_kind(array.dtype(), dtype)) {
    throw InvalidArgumentError("it holds ", array.dtype(), " and the model takes ", dtype,
                               ". Only precision is converted, so save it as ", dtype);
  }
  Tensor converted = cast(array, dtype);
  const Tensor before = as_doubles(array);
  const Tensor after = as_doubles(converted);
  const double* kept = after.values<double>().data();
  for (const double value : before.values<double>()) {
    if (is_integer(dtype) ? *kept != value : std::isfinite(*kept) != std::isfinite(value))
      throw InvalidArgumentError("it holds ", std::format("{}", value), ", which does not fit in the model's ", dtype);
    ++kept;
  }
  return converted;
}

}  // namespace tfcpp::cli
