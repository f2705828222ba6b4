#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/dispatch/variable.h"
#include "tfcpp/keras/optimizer.h"

namespace tfcpp::v1::inline train {

/// A gradient is undefined if the loss does not depend on its variable.
using GradsAndVars = std::vector<std::pair<Tensor, Variable>>;

struct ComputeGradientsOptions {
  /// Unset, the graph's trainable variables.
  std::optional<std::vector<Variable>> var_list{};
  Tensor grad_loss{};
};

struct ApplyGradientsOptions {
  /// Gains one with each step.
  std::optional<Variable> global_step{};
  std::string name{};
};

struct MinimizeOptions {
  std::optional<Variable> global_step{};
  std::optional<std::vector<Variable>> var_list{};
  std::string name{};
  Tensor grad_loss{};
};

/// Makes a graph's training op out of a Keras optimizer. Its state belongs to the first graph that it is used in.
class Optimizer {
 public:
  /// One step down the gradient. A run that also fetches the loss gets its value from before the step.
  Operation minimize(const Tensor& loss, const MinimizeOptions& options = {});
  GradsAndVars compute_gradients(const Tensor& loss, const ComputeGradientsOptions& options = {}) const;
  /// No variable changes until every gradient has been computed. While ops are eager, it takes the step at once.
  Operation apply_gradients(const GradsAndVars& grads_and_vars, const ApplyGradientsOptions& options = {});

  /// The state that it has added to the global variables.
  std::vector<Variable> variables() const;

 protected:
  struct Rule {
    std::function<keras::Handle<keras::Optimizer>()> make;
    bool counts_steps;
  };
  Optimizer(std::string name, Operand learning_rate, Rule rule);

 private:
  keras::Optimizer& build(const std::vector<Variable>& trained);

  std::string name_;
  Operand learning_rate_;
  Rule rule_;
  std::shared_ptr<keras::Optimizer> keras_;
};

class GradientDescentOptimizer : public Optimizer {
 public:
  /// The rate is a number or a scalar tensor, such as a placeholder.
  explicit GradientDescentOptimizer(const Operand& learning_rate);
};

struct AdamOptimizerOptions {
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
};

class AdamOptimizer : public Optimizer {
 public:
  explicit AdamOptimizer(const Operand& learning_rate = 0.001, const AdamOptimizerOptions& options = {});
};

}  // namespace tfcpp::v1::inline train
