#pragma once

#include "dispatch/tape.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/autodiff/indexed_slices.h"

namespace tfcpp::autodiff {

/// A tensor to differentiate, and the gradient that arrives at it, which is ones if it is undefined.
struct Target {
  Tensor tensor;
  Tensor gradient;
};

/// Walks `ops`, which are in the order that they ran, back from `targets`. Returns one gradient for each source; one
/// that `is_watched` rejects counts as unconnected.
std::vector<Gradient> backward(std::span<const RecordedOp> ops, std::span<const Target> targets, const Sources& sources,
                               UnconnectedGradients unconnected,
                               const std::function<bool(const Tensor&)>& is_watched = {});
/// The same over a tape's ops. The tape does not record the walk.
std::vector<Gradient> backward(Tape& tape, std::span<const Target> targets, const Sources& sources,
                               UnconnectedGradients unconnected);

std::vector<Tensor> to_dense(const std::vector<Gradient>& gradients);

RecordedOp as_recorded(graph::Node& node);
std::vector<Variable> variables_of(const Tape& tape);

/// The shape and dtype of a tensor's gradient. That of a variable's handle is the variable's.
TensorSpec gradient_spec(const Tensor& tensor);
Tensor zero_gradient(const Tensor& tensor);

}  // namespace tfcpp::autodiff
