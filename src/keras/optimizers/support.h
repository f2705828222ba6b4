#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tfcpp/keras/optimizer.h"

namespace tfcpp::keras {

struct OptimizerAccess {
  /// A step at another rate than the optimizer's, which leaves the caller to count it.
  static void apply_at_rate(Optimizer& optimizer, const std::vector<Tensor>& gradients,
                            const std::vector<Variable>& variables, const Operand& rate);
};

/// Keeps what `action` does to `state` only if `condition` holds. In a trace it selects between old and new values,
/// since the engine fuses that into the update, as it cannot a branch.
void change_if(const Tensor& condition, const std::vector<Variable>& state, const std::function<void()>& action);

/// Each gradient over `divisor`. Undefined ones stay so, and sparse ones stay sparse.
std::vector<Gradient> divided(std::vector<Gradient> gradients, const Operand& divisor);

using TextTest = std::function<bool(const std::string&)>;
/// Whether any of these regular expressions is found in a text.
TextTest contains_any(const std::vector<std::string>& patterns);
/// Whether a regular expression matches the whole of a text.
TextTest matches_whole(const std::string& pattern);

}  // namespace tfcpp::keras
