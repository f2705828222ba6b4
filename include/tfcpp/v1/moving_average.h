#pragma once

#include <map>
#include <optional>
#include <string>

#include "tfcpp/autodiff/gradient_tape.h"

namespace tfcpp::train {

struct ExponentialMovingAverageOptions {
  /// Lowers the decay early on, to at most (1 + num_updates) / (10 + num_updates).
  std::optional<Variable> num_updates{};
  std::string name = "ExponentialMovingAverage";
};

/// Keeps averages of variables and tensors. A variable's starts at its value, and a tensor's at zero.
class ExponentialMovingAverage {
 public:
  explicit ExponentialMovingAverage(Operand decay, ExponentialMovingAverageOptions options = {});

  /// Moves each average towards its source by `1 - decay`: at once, or in a graph whenever the result runs.
  Operation apply(const Sources& var_list);
  /// It is an error if `apply` has not been given `source`.
  Variable average(const Source& source) const;
  /// The name of a source's average, in the graph and in a checkpoint.
  std::string average_name(const Source& source) const;
  /// For a `Saver` that loads the averages into the default graph's trainable and averaged variables.
  std::map<std::string, Variable> variables_to_restore() const;

 private:
  Variable make_average(const Source& source) const;

  Operand decay_;
  ExponentialMovingAverageOptions options_;
  std::map<const void*, std::pair<Tensor, Variable>> averages_;  // By the identity of a source, which it keeps alive.
};

}  // namespace tfcpp::train
