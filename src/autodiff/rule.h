#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "dispatch/tape.h"
#include "tfcpp/autodiff/gradients.h"

namespace tfcpp::autodiff {

/// What a formula sees: one op as it ran, the gradients of its outputs, and the input whose gradient is wanted.
struct Step {
  const RecordedOp& op;
  const Attrs& attrs;
  std::span<const Tensor> output_gradients;  // Undefined for an output that the target does not depend on.
  std::size_t wanted;

  const Tensor& in(std::size_t index) const { return op.inputs[index]; }
  const Tensor& out(std::size_t index = 0) const { return op.outputs[index]; }
  /// The gradient of an output, which is zeros if none arrived.
  Tensor grad(std::size_t index = 0) const;
  template <class T>
  const T& attr(std::string_view name) const {
    return attrs.get<T>(name);
  }
};

/// One input's gradient, written in ops so that it can be differentiated again.
using Formula = Tensor (*)(const Step&);

/// An op's formulas, one an input. An input with a null formula, or past the last, has no gradient.
struct Rule {
  std::vector<Formula> formulas;
  /// Whether the last formula also serves every later input, as for a list.
  bool repeats = false;
  /// Whether each result has the output's shape, and is still to be summed over the axes that were broadcast.
  bool broadcasts = false;
  /// Whether the formulas hold for complex numbers, which mostly need a conjugate.
  bool handles_complex = false;
};

using Rules = std::map<std::string, Rule, std::less<>>;

const Rules& rules();

// One function for each file in rules/.
Rules array_rules();
Rules list_rules();
Rules math_rules();
Rules nn_rules();
std::vector<Tensor> if_gradient(const GradientContext& context);
std::vector<Tensor> while_gradient(const GradientContext& context);

/// The gradient of an op that is not in `rules()`. Throws if there is none.
const GradientFunction& gradient_function(const std::string& op_type);

/// Sums `gradient` down to the shape of `input`, which was broadcast to its shape.
Tensor unbroadcast(const Tensor& gradient, const Tensor& input);

}  // namespace tfcpp::autodiff
