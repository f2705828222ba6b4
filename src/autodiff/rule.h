#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "dispatch/tape.h"
#include "tfcpp/autodiff/gradients.h"
#include "tfcpp/autodiff/indexed_slices.h"

namespace tfcpp::autodiff {

/// What a formula sees: one op as it ran, the gradients of its outputs, and the input whose gradient is wanted.
struct Step {
  const RecordedOp& op;
  const Attrs& attrs;
  std::span<const Tensor> output_gradients;  // Undefined for an output that the target does not depend on.
  const std::function<bool(const Tensor&)>& is_needed;
  std::size_t wanted = 0;

  const std::string& type() const { return op.op->name; }
  const Tensor& in(std::size_t index) const { return op.inputs[index]; }
  const Tensor& out(std::size_t index = 0) const { return op.outputs[index]; }
  bool has_grad(std::size_t index) const { return output_gradients[index].defined(); }
  /// The gradient of an output, which is zeros if none arrived.
  Tensor grad(std::size_t index = 0) const;
  /// That of each output.
  std::vector<Tensor> grads() const;
  /// A copy of all that it sees.
  GradientContext context() const;
  template <class T>
  const T& attr(std::string_view name) const {
    return attrs.get<T>(name);
  }
};

using S = const Step&;

/// One input's gradient, written in ops so that it can be differentiated again. It is cast to the input's dtype.
using Formula = Tensor (*)(S);

/// An op's formulas, one an input. An input with a null formula, or past the last, has no gradient.
struct Rule {
  std::vector<Formula> formulas{};
  /// In place of `formulas`, where the inputs' gradients share their work.
  std::vector<Tensor> (*joint)(S) = nullptr;
  /// The first input's gradient as rows, if it has that form. Otherwise its formula applies.
  std::optional<IndexedSlices> (*slices)(S) = nullptr;
  /// Whether the last formula also serves every later input, as for a list.
  bool repeats = false;
  /// Whether each result has the output's shape, and is still to be summed over the axes that were broadcast.
  bool broadcasts = false;
  /// Whether the op is complex differentiable and the formulas are those of real numbers. Conjugating the gradient
  /// before and after them then serves complex numbers. Other formulas must hold for every dtype as they are.
  bool holomorphic = false;
  /// Whether the gradient passes through as it is, even as rows.
  bool is_identity = false;
};

using Rules = std::map<std::string, Rule, std::less<>>;

const Rules& rules();

// One function for each file in rules/.
Rules array_rules();
Rules control_flow_rules();
Rules convolution_rules();
Rules elementwise_rules();
Rules gather_rules();
Rules image_rules();
Rules linalg_rules();
Rules list_rules();
Rules nn_rules();
Rules product_rules();
Rules reduction_rules();
Rules signal_rules();
Rules sparse_rules();
Rules special_rules();

/// The rule of IdentityN, which also carries custom gradients.
std::vector<Tensor> identity_n_gradients(S s);
/// The rule of an op that is not in `rules()`: the function that was registered for it. Throws if there is none.
std::vector<Tensor> registered_gradients(S s);

/// What a user's gradient function returned, if it suits `inputs`. `owner` names the function in an error.
std::vector<Tensor> checked_gradients(std::vector<Tensor> gradients, std::span<const Tensor> inputs,
                                      const std::string& owner);

}  // namespace tfcpp::autodiff
