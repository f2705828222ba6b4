#pragma once

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"

namespace tfcpp::bitwise {

Tensor bitwise_and(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor bitwise_or(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor bitwise_xor(const Operand& x, const Operand& y, const NameOptions& options = {});
Tensor invert(const Tensor& x, const NameOptions& options = {});
Tensor left_shift(const Operand& x, const Operand& y, const NameOptions& options = {});
/// Arithmetic for signed types, and logical for unsigned ones.
Tensor right_shift(const Operand& x, const Operand& y, const NameOptions& options = {});

}  // namespace tfcpp::bitwise
