#pragma once

#include "dispatch/tape.h"
#include "tfcpp/autodiff/gradient_tape.h"

namespace tfcpp::autodiff {

/// Walks `ops`, which are in the order that they ran, back from `target`. Returns one gradient for each source;
/// one that `is_watched` rejects counts as unconnected.
std::vector<Tensor> backward(std::span<const RecordedOp> ops, const Tensor& target, const Sources& sources,
                             const GradientOptions& options, const std::function<bool(const Tensor&)>& is_watched);

}  // namespace tfcpp::autodiff
