#pragma once

#include "tfcpp/core/dtype.h"
#include "tfcpp/core/scope.h"

namespace tfcpp {

/// With `bfloat16`, the models and traced functions that this thread calls may round the factors of float32 matrix
/// products and convolutions to that type, until the scope ends. Sums and all tensors stay float32. It is faster on
/// processors with AVX-512's bfloat16 instructions, and changes nothing on others.
[[nodiscard]] Scope use_precision(DType precision);
DType precision();

}  // namespace tfcpp
