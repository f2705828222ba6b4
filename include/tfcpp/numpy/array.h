#pragma once

#include "tfcpp/core/operand.h"

namespace tfcpp::np {

/// A tensor with values. A graph's tensor is evaluated in the default session.
inline Tensor array(const Operand& object) { return object.to_tensor().eval(); }

}  // namespace tfcpp::np
