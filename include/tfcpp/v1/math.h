#pragma once

#include "tfcpp/ops/math.h"

namespace tfcpp::v1 {

/// Floors the quotient of integers, and divides other numbers truly.
inline Tensor div(const Operand& x, const Operand& y, const NameOptions& options = {}) {
  return is_integer(Operand::common_dtype(x, y)) ? floordiv(x, y, options) : divide(x, y, options);
}

}  // namespace tfcpp::v1
