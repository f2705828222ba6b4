#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/core/attr.h"

namespace tfcpp {

struct GradientsOptions {
  /// The gradient that arrives at each of `ys`. Unset or undefined, it is ones.
  std::vector<Tensor> grad_ys{};
  std::string name = "gradients";
  /// Tensors to treat as constants.
  std::vector<Tensor> stop_gradients{};
  UnconnectedGradients unconnected_gradients = UnconnectedGradients::none;
};

/// Adds to their graph the gradient of the sum of `ys` with respect to each of `xs`. For eager tensors, use a tape.
std::vector<Tensor> gradients(const std::vector<Tensor>& ys, const Sources& xs, const GradientsOptions& options = {});

template <std::convertible_to<Tensor> T>
std::vector<Tensor> gradients(const T& y, const Sources& xs, const GradientsOptions& options = {}) {
  return gradients(std::vector<Tensor>{y}, xs, options);
}

/// The same, but a source that was only gathered from keeps its gradient as `IndexedSlices`, as in Python.
std::vector<Gradient> sparse_gradients(const std::vector<Tensor>& ys, const Sources& xs,
                                       const GradientsOptions& options = {});

/// One op as it ran, for its gradient function.
struct GradientContext {
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  Attrs attrs;
  /// One for each output. It is undefined if the target does not depend on that output.
  std::vector<Tensor> output_gradients;
  /// For each input, whether anything needs its gradient.
  std::vector<bool> wanted;
};

/// Returns one gradient for each input, undefined for one that has none.
using GradientFunction = std::function<std::vector<Tensor>(const GradientContext&)>;

/// Gives an op type its gradient, for tapes and graphs. It is an error if it has one.
void register_gradient(const std::string& op_type, GradientFunction function);
/// Declares that no gradient flows through an op type.
void no_gradient(const std::string& op_type);
/// The op types that have a rule, built in or registered, sorted.
std::vector<std::string> op_types_with_gradients();

}  // namespace tfcpp
