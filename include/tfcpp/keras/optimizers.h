#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tfcpp/autodiff/indexed_slices.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/keras/handle.h"
#include "tfcpp/saving/trackable.h"

namespace tfcpp::keras {

/// Turns gradients into updates. Derive from it and override `update`.
class Optimizer : public Trackable {
 public:
  /// A new optimizer from Python's name, such as "adam".
  static Handle<Optimizer> get(const std::string& name);

  /// Takes one step, eagerly or in a trace. A variable whose gradient is undefined is left alone.
  void apply(const std::vector<Tensor>& gradients, const std::vector<Variable>& variables);
  /// The same with the result of `GradientTape::sparse_gradient`.
  template <std::same_as<Gradient> G>  // A template, so that `apply({gradient}, {w})` is not ambiguous.
  void apply(const std::vector<G>& gradients, const std::vector<Variable>& variables) {
    update_all(gradients, variables, learning_rate_);
    iterations_.assign_add(1);
  }
  /// The same at another rate than `learning_rate()`. It leaves the caller to add one to `iterations()`.
  void apply_at_rate(const std::vector<Tensor>& gradients, const std::vector<Variable>& variables, const Operand& rate);
  /// Makes the state for those of `variables` that have none yet. `apply` does so too.
  void build(const std::vector<Variable>& variables);

  const std::string& name() const { return name_; }
  /// The number of steps taken, an int64 scalar.
  const Variable& iterations() const { return iterations_; }
  /// A float32 scalar. Assigning to it takes effect in traced steps too.
  const Variable& learning_rate() const { return learning_rate_; }
  /// All its state, in Python's order.
  std::vector<Variable> variables() const;
  std::vector<TrackedChild> trackable_children() const override;

 protected:
  /// The names of the state that is kept for each variable, which starts as zeros. `variables` lists one group for
  /// every variable before it starts on the next group.
  using SlotGroups = std::vector<std::vector<std::string>>;
  using Slots = std::map<std::string, Variable>;
  struct Update {
    Tensor gradient;
    Variable variable;
    Slots slots;
  };

  Optimizer(std::string name, double learning_rate, SlotGroups slot_groups);
  /// Updates variables that all have the dtype of `learning_rate`.
  virtual void update(const std::vector<Update>& updates, const Tensor& learning_rate) const = 0;
  /// Updates only some rows and returns true, if the rule leaves the others alone. Otherwise `update` gets them all.
  virtual bool update_rows(const IndexedSlices& gradient, const Variable& variable, const Tensor& learning_rate) const;

 private:
  void update_all(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables, const Operand& rate);

  std::string name_;
  SlotGroups slot_groups_;
  Variable iterations_;
  Variable learning_rate_;
  std::vector<Variable> known_variables_;
  std::map<const void*, Slots> slots_;  // By the identity of a known variable.
};

namespace optimizers {

struct SGDOptions {
  double learning_rate = 0.01;
  double momentum = 0;
  bool nesterov = false;
};
class SGD : public Optimizer {
 public:
  explicit SGD(const SGDOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;
  bool update_rows(const IndexedSlices& gradient, const Variable& variable, const Tensor& learning_rate) const override;

  SGDOptions options_;
};
Handle<SGD> sgd(const SGDOptions& options = {});

struct RMSpropOptions {
  double learning_rate = 0.001;
  double rho = 0.9;
  double momentum = 0;
  double epsilon = 1e-7;
  bool centered = false;
};
class RMSprop : public Optimizer {
 public:
  explicit RMSprop(const RMSpropOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  RMSpropOptions options_;
};
Handle<RMSprop> rmsprop(const RMSpropOptions& options = {});

struct AdamOptions {
  double learning_rate = 0.001;
  double beta_1 = 0.9;
  double beta_2 = 0.999;
  double epsilon = 1e-7;
  bool amsgrad = false;
};
class Adam : public Optimizer {
 public:
  explicit Adam(const AdamOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  AdamOptions options_;
};
Handle<Adam> adam(const AdamOptions& options = {});

}  // namespace optimizers
}  // namespace tfcpp::keras
