#pragma once

#include "dispatch/tape.h"
#include "tfcpp/autodiff/gradient_tape.h"

namespace tfcpp::autodiff {

/// A tensor to differentiate, and the gradient that arrives at it, which is ones if it is undefined.
struct Target {
  Tensor tensor;
  Tensor gradient;
};

/// Walks `ops`, which are in the order that they ran, back from `targets`. Returns one gradient for each source; one
/// that `is_watched` rejects counts as unconnected.
std::vector<Tensor> backward(std::span<const RecordedOp> ops, std::span<const Target> targets, const Sources& sources,
                             UnconnectedGradients unconnected,
                             const std::function<bool(const Tensor&)>& is_watched = {});

/// The shape and dtype of a tensor's gradient. That of a variable's handle is the variable's.
TensorSpec gradient_spec(const Tensor& tensor);
Tensor zero_gradient(const Tensor& tensor);

}  // namespace tfcpp::autodiff
