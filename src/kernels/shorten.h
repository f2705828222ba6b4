#pragma once

#include "kernels/elementwise.h"

namespace tfcpp::kernels {

/// The same results, rounded alike, from fewer loops: copies are dropped, and cheap arithmetic is done in pairs.
Expression shortened(Expression expression);

}  // namespace tfcpp::kernels
