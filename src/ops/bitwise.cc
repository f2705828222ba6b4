#include "tfcpp/ops/bitwise.h"

#include "ops/arguments.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::bitwise {

Tensor bitwise_and(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::BitwiseAnd, x, y, options);
}
Tensor bitwise_or(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::BitwiseOr, x, y, options);
}
Tensor bitwise_xor(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::BitwiseXor, x, y, options);
}
Tensor left_shift(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::LeftShift, x, y, options);
}
Tensor right_shift(const Operand& x, const Operand& y, const NameOptions& options) {
  return binary(raw_ops::RightShift, x, y, options);
}
Tensor invert(const Tensor& x, const NameOptions& options) { return raw_ops::Invert(x, options); }

}  // namespace tfcpp::bitwise
