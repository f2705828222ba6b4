#pragma once

#include "dispatch/tape.h"
#include "tfcpp/autodiff/gradient_tape.h"

/// The work of `GradientTape`'s functions of the same names.
namespace tfcpp::autodiff {

std::vector<Tensor> jacobian(Tape& tape, const Tensor& target, const Sources& sources,
                             UnconnectedGradients unconnected);
Tensor batch_jacobian(Tape& tape, const Tensor& target, const Source& source, UnconnectedGradients unconnected);

}  // namespace tfcpp::autodiff
