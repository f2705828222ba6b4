#pragma once

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"

namespace tfcpp {

/// Joins two float32 or two float64 tensors.
Tensor complex(const Operand& real, const Operand& imag, const NameOptions& options = {});

/// These take real tensors too.
inline namespace math {

Tensor real(const Tensor& input, const NameOptions& options = {});
Tensor imag(const Tensor& input, const NameOptions& options = {});
Tensor angle(const Tensor& input, const NameOptions& options = {});
Tensor conj(const Tensor& x, const NameOptions& options = {});

}  // namespace math
}  // namespace tfcpp
