#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/autodiff/indexed_slices.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/keras/configurable.h"
#include "tfcpp/saving/trackable.h"

namespace tfcpp::keras {

/// A learning rate that depends on the step. Derive from it and override `call`.
class LearningRateSchedule : public Configurable {
 public:
  static constexpr std::string_view module = "keras.optimizers.schedules";

  Tensor operator()(const Operand& step) const;

 protected:
  using Configurable::Configurable;
  /// `step` is an int64 scalar when an optimizer calls, and may be symbolic.
  virtual Tensor call(const Tensor& step) const = 0;
};

/// A number or a schedule.
struct LearningRate {
  LearningRate(double number) : value(number) {}
  template <std::derived_from<LearningRateSchedule> T>
  LearningRate(const Handle<T>& object) : schedule(object.shared()) {}

  Config get_config() const;
  static LearningRate from_config(const Config& config);

  double value = 0;
  std::shared_ptr<LearningRateSchedule> schedule;
};

/// The fields that every optimizer's options have. Designated initializers cannot name those of a base class.
#define TFCPP_OPTIMIZER_OPTIONS                              \
  std::optional<double> clipnorm{};                          \
  std::optional<double> clipvalue{};                         \
  std::optional<double> global_clipnorm{};                   \
  bool use_ema = false;                                      \
  double ema_momentum = 0.99;                                \
  std::optional<std::int64_t> ema_overwrite_frequency{};     \
  std::optional<double> loss_scale_factor{};                 \
  std::optional<std::int64_t> gradient_accumulation_steps{}; \
  std::string name {}

struct OptimizerOptions {
  LearningRate learning_rate = 0.001;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;

  /// For the `from_config` of an optimizer of your own. Other entries are passed over.
  static OptimizerOptions from_config(const Config& config);
};

struct WeightDecayExclusions {
  std::vector<Variable> var_list{};
  /// Regular expressions, which are searched for in a variable's name and in its path.
  std::vector<std::string> var_names{};
};

/// Turns gradients into updates. Derive from it and override `update`.
// NOLINTNEXTLINE(misc-multiple-inheritance): the bases are two kinds of saving.
class Optimizer : public Configurable, public Trackable {
 public:
  static constexpr std::string_view module = "keras.optimizers";
  /// A new optimizer from Python's name, such as "adam".
  static Handle<Optimizer> get(const std::string& name) { return deserialize<Optimizer>(name); }

  /// Takes one step, eagerly or in a trace. A variable whose gradient is undefined is left alone.
  void apply(const std::vector<Tensor>& gradients, const std::vector<Variable>& variables);
  /// The same with the result of `GradientTape::sparse_gradient`.
  template <std::same_as<Gradient> G>  // A template, so that `apply({gradient}, {w})` is not ambiguous.
  void apply(const std::vector<G>& gradients, const std::vector<Variable>& variables) {
    apply_checked(gradients, variables);
  }
  /// The same for the variables that it was built with.
  void apply(const std::vector<Tensor>& gradients);
  void apply_gradients(const std::vector<std::pair<Tensor, Variable>>& grads_and_vars);
  /// Makes the state for those of `variables` that have none yet. `apply` does so too.
  void build(const std::vector<Variable>& variables);
  bool built() const { return !known_variables_.empty(); }
  /// Replaces the earlier exclusions, which must be before a step is traced. Files do not keep them.
  void exclude_from_weight_decay(const WeightDecayExclusions& exclusions);

  /// What to differentiate, so that `apply` gets the gradients that it expects.
  virtual Tensor scale_loss(const Tensor& loss) const;
  /// Gives each of `variables` its moving average, if it has one. `fit` ends with this.
  void finalize_variable_values(const std::vector<Variable>& variables) const;
  /// Whether it, or an optimizer inside it, has `use_ema`.
  bool use_ema() const;
  struct MovingAverage {
    Variable variable;
    Variable average;
  };
  std::vector<MovingAverage> moving_averages() const;

  const std::string& name() const;
  /// The number of calls to `apply`, an int64 scalar. Those that only accumulate gradients count too.
  virtual const Variable& iterations() const { return iterations_; }
  /// A scalar. Assigning to it takes effect in traced steps too. Throws if the rate is a schedule.
  virtual const Variable& learning_rate() const;
  /// The rate of the next step, whether it is a variable or a schedule.
  virtual Tensor current_learning_rate() const;
  /// All its state, in Python's order.
  std::vector<Variable> variables() const;
  void set_weights(const std::vector<Tensor>& weights) const;
  /// Those that it hands its work to. `variables` ends with theirs.
  const std::vector<Handle<Optimizer>>& inner_optimizers() const { return inner_; }

  Config get_config() const override;
  std::vector<TrackedChild> trackable_children() const override;

 protected:
  /// State that is kept for each variable.
  struct Slot {
    /// `initial` gives a variable's first value, or an undefined tensor for no slot. Without it, that is zeros.
    /// `attribute` is Python's list of them in a checkpoint, if that is not "_momentums" for "momentum".
    Slot(const char* name, std::function<Tensor(const Variable&)> initial = {}, std::string attribute = {});

    std::string name;
    std::function<Tensor(const Variable&)> initial;
    std::string attribute;
  };
  /// `variables` lists one group for every variable before it starts on the next group.
  using SlotGroups = std::vector<std::vector<Slot>>;
  using Slots = std::map<std::string, Variable>;
  struct Update {
    Tensor gradient;
    Variable variable;
    Slots slots;
    /// What `gradient` is the sum of, if it was sparse.
    const IndexedSlices* rows = nullptr;
  };

  explicit Optimizer(OptimizerOptions options, SlotGroups slot_groups = {}, Arguments arguments = {});

  /// Updates variables that all have the dtype of `learning_rate`. With gradient accumulation, a traced step always
  /// runs it and then may undo it, so it should change only those variables and the optimizer's own.
  virtual void update(const std::vector<Update>& updates, const Tensor& learning_rate) const;
  /// Updates only some rows and returns true, if the rule leaves the others alone. Otherwise `update` gets them all.
  virtual bool update_rows(const IndexedSlices& gradient, const Variable& variable, const Tensor& learning_rate) const;
  /// Runs once before the updates of a step.
  virtual void begin_updates() const {}
  /// Runs when variables have just been given their slots.
  virtual void on_build(const std::vector<Variable>& /*added*/) {}
  virtual std::optional<double> weight_decay_of(const Variable& /*variable*/) const { return options_.weight_decay; }
  /// State that is no variable's slot. `variables` lists it after the slots, once the optimizer is built.
  Variable add_variable(const Operand& initial_value, DType dtype, const std::string& name);
  const Slots& slots_of(const Variable& variable) const { return slots_.at(variable.handle().id()); }
  /// The number of the update in progress, from 1. Steps that only accumulate gradients do not count.
  Tensor step_number(DType dtype) const;

  // For an optimizer that wraps others.
  /// All of `apply` after the checks and `build`.
  virtual void take_step(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables);
  /// Does nothing if `inner` is already there. It takes this optimizer's `loss_scale_factor`.
  void add_inner(const Handle<Optimizer>& inner);

 private:
  friend struct OptimizerAccess;

  void apply_checked(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables);
  void prepare(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables);
  void accumulate(std::vector<Gradient> gradients, const std::vector<Variable>& variables) const;
  void descend(std::vector<Gradient> gradients, const std::vector<Variable>& variables, const Operand& rate) const;
  void update_averages() const;
  Tensor updates_made() const;

  OptimizerOptions options_;
  mutable std::string name_;
  SlotGroups slot_groups_;
  Variable iterations_;
  std::optional<Variable> learning_rate_;
  std::vector<Variable> known_variables_;
  std::map<const void*, Slots> slots_;  // By the identity of a known variable.
  std::vector<Variable> other_state_;
  std::vector<Handle<Optimizer>> inner_;
  std::function<bool(const Variable&)> is_excluded_from_decay_;
  bool traced_ = false;
};

}  // namespace tfcpp::keras
