#pragma once

#include "core/op_view.h"
#include "kernels/matmul.h"

namespace tfcpp::engine {

/// A MatMul, a BatchMatMul or an Einsum of known shapes, as a batch of products. Nothing for any other op, or if an
/// operand would have to be transposed first.
std::optional<kernels::MatMulShape> matmul_shape(const OpView& view);

}  // namespace tfcpp::engine
