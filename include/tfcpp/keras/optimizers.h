#pragma once

#include "tfcpp/keras/optimizer.h"
#include "tfcpp/keras/schedules.h"

namespace tfcpp::keras::optimizers {

using keras::Optimizer;

struct SGDOptions {
  LearningRate learning_rate = 0.01;
  double momentum = 0;
  bool nesterov = false;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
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
  LearningRate learning_rate = 0.001;
  double rho = 0.9;
  double momentum = 0;
  double epsilon = 1e-7;
  bool centered = false;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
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
  LearningRate learning_rate = 0.001;
  double beta_1 = 0.9;
  double beta_2 = 0.999;
  double epsilon = 1e-7;
  bool amsgrad = false;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
class Adam : public Optimizer {
 public:
  explicit Adam(const AdamOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  AdamOptions options_;
};
Handle<Adam> adam(const AdamOptions& options = {});

struct AdamWOptions {
  LearningRate learning_rate = 0.001;
  double weight_decay = 0.004;
  double beta_1 = 0.9;
  double beta_2 = 0.999;
  double epsilon = 1e-7;
  bool amsgrad = false;
  TFCPP_OPTIMIZER_OPTIONS;
};
/// Adam with weight decay by default.
struct AdamW : Adam {
  explicit AdamW(const AdamWOptions& options = {});
};
Handle<AdamW> adamw(const AdamWOptions& options = {});

struct AdamaxOptions {
  LearningRate learning_rate = 0.001;
  double beta_1 = 0.9;
  double beta_2 = 0.999;
  double epsilon = 1e-7;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
/// Adam with a decaying maximum of magnitudes in place of the mean square.
class Adamax : public Optimizer {
 public:
  explicit Adamax(const AdamaxOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  AdamaxOptions options_;
};
Handle<Adamax> adamax(const AdamaxOptions& options = {});

struct NadamOptions {
  LearningRate learning_rate = 0.001;
  double beta_1 = 0.9;
  double beta_2 = 0.999;
  double epsilon = 1e-7;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
/// Adam with Nesterov momentum.
class Nadam : public Optimizer {
 public:
  explicit Nadam(const NadamOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;
  void begin_updates() const override;
  void on_build(const std::vector<Variable>& added) override;

  NadamOptions options_;
  std::optional<Variable> momentum_product_;
};
Handle<Nadam> nadam(const NadamOptions& options = {});

struct LambOptions {
  LearningRate learning_rate = 0.001;
  double beta_1 = 0.9;
  double beta_2 = 0.999;
  double epsilon = 1e-7;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
/// Adam with each variable's step scaled to the variable's norm.
class Lamb : public Optimizer {
 public:
  explicit Lamb(const LambOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  LambOptions options_;
};
Handle<Lamb> lamb(const LambOptions& options = {});

struct ScheduleFreeAdamWOptions {
  LearningRate learning_rate = 0.0025;
  double beta_1 = 0.9;
  double beta_2 = 0.999;
  double epsilon = 1e-8;
  std::int64_t warmup_steps = 0;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
/// Averages the points of a faster sequence, in place of a decaying rate.
class ScheduleFreeAdamW : public Optimizer {
 public:
  explicit ScheduleFreeAdamW(const ScheduleFreeAdamWOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  ScheduleFreeAdamWOptions options_;
};
Handle<ScheduleFreeAdamW> schedule_free_adamw(const ScheduleFreeAdamWOptions& options = {});

struct MuonOptions {
  LearningRate learning_rate = 0.001;
  double adam_beta_1 = 0.9;
  double adam_beta_2 = 0.999;
  std::optional<double> adam_weight_decay = 0.004;
  double epsilon = 1e-7;
  std::optional<double> weight_decay = 0.004;
  TFCPP_OPTIMIZER_OPTIONS;
  /// Regular expressions. A matrix gets AdamW if one is found in its path.
  std::vector<std::string> exclude_layers{};
  bool exclude_embeddings = true;
  double muon_a = 3.4445;
  double muon_b = -4.775;
  double muon_c = 2.0315;
  double adam_lr_ratio = 1;
  double momentum = 0.95;
  int ns_steps = 5;
  bool nesterov = true;
  std::optional<double> rms_rate = 0.2;
};
/// Orthogonalised momentum for matrices, and AdamW for all other variables.
class Muon : public Optimizer {
 public:
  explicit Muon(const MuonOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;
  std::optional<double> weight_decay_of(const Variable& variable) const override;

  MuonOptions options_;
};
Handle<Muon> muon(const MuonOptions& options = {});

struct AdadeltaOptions {
  LearningRate learning_rate = 0.001;
  double rho = 0.95;
  double epsilon = 1e-7;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
class Adadelta : public Optimizer {
 public:
  explicit Adadelta(const AdadeltaOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  AdadeltaOptions options_;
};
Handle<Adadelta> adadelta(const AdadeltaOptions& options = {});

struct AdagradOptions {
  LearningRate learning_rate = 0.001;
  double initial_accumulator_value = 0.1;
  double epsilon = 1e-7;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
class Adagrad : public Optimizer {
 public:
  explicit Adagrad(const AdagradOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  AdagradOptions options_;
};
Handle<Adagrad> adagrad(const AdagradOptions& options = {});

struct AdafactorOptions {
  LearningRate learning_rate = 0.001;
  double beta_2_decay = -0.8;
  double epsilon_1 = 1e-30;
  double epsilon_2 = 1e-3;
  double clip_threshold = 1;
  /// As in Python, the rate is at most 1 / sqrt(step) with either value.
  bool relative_step = true;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
/// Estimates a matrix's mean squares from those of its rows and columns.
class Adafactor : public Optimizer {
 public:
  explicit Adafactor(const AdafactorOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  AdafactorOptions options_;
};
Handle<Adafactor> adafactor(const AdafactorOptions& options = {});

struct FtrlOptions {
  LearningRate learning_rate = 0.001;
  double learning_rate_power = -0.5;
  double initial_accumulator_value = 0.1;
  double l1_regularization_strength = 0;
  double l2_regularization_strength = 0;
  double l2_shrinkage_regularization_strength = 0;
  double beta = 0;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
/// Follow the regularized leader.
class Ftrl : public Optimizer {
 public:
  explicit Ftrl(const FtrlOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  FtrlOptions options_;
};
Handle<Ftrl> ftrl(const FtrlOptions& options = {});

struct LionOptions {
  LearningRate learning_rate = 0.001;
  double beta_1 = 0.9;
  double beta_2 = 0.99;
  std::optional<double> weight_decay{};
  TFCPP_OPTIMIZER_OPTIONS;
};
/// Steps by the sign of the momentum.
class Lion : public Optimizer {
 public:
  explicit Lion(const LionOptions& options = {});

 private:
  void update(const std::vector<Update>& updates, const Tensor& learning_rate) const override;

  LionOptions options_;
};
Handle<Lion> lion(const LionOptions& options = {});

struct LossScaleOptions {
  double initial_scale = 32768;
  std::int64_t dynamic_growth_steps = 2000;
  std::string name{};
};
/// Keeps float16 gradients from underflowing. A step with a gradient that is not finite is skipped and halves the
/// scale, and `dynamic_growth_steps` others in a row double it.
class LossScaleOptimizer : public Optimizer {
 public:
  explicit LossScaleOptimizer(const Handle<Optimizer>& inner_optimizer, const LossScaleOptions& options = {});

  const Handle<Optimizer>& inner_optimizer() const { return inner_optimizers().front(); }
  Tensor scale_loss(const Tensor& loss) const override;
  const Variable& iterations() const override { return inner_optimizer()->iterations(); }
  const Variable& learning_rate() const override { return inner_optimizer()->learning_rate(); }
  Tensor current_learning_rate() const override { return inner_optimizer()->current_learning_rate(); }
  Config get_config() const override;
  std::vector<TrackedChild> trackable_children() const override;

 private:
  void on_build(const std::vector<Variable>& added) override;
  void take_step(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables) override;

  LossScaleOptions options_;
  Variable step_counter_;
  Variable scale_;
};
Handle<LossScaleOptimizer> loss_scale_optimizer(const Handle<Optimizer>& inner_optimizer,
                                                const LossScaleOptions& options = {});

/// Chooses a variable's optimizer by its path, such as "sequential/dense/kernel".
class OptimizerMap : public Configurable {
 public:
  static constexpr std::string_view module = Optimizer::module;
  /// Each key is a path, or a regular expression that matches whole paths.
  using Entries = std::vector<std::pair<std::string, Handle<Optimizer>>>;

  explicit OptimizerMap(const Handle<Optimizer>& default_optimizer, Entries optimizer_map = {});

  /// Throws if several expressions match.
  Handle<Optimizer> operator[](const std::string& path) const;
  Handle<Optimizer> operator()(const Variable& variable) const;
  const Handle<Optimizer>& default_optimizer() const { return default_; }
  const Entries& entries() const { return entries_; }
  Config get_config() const override;

 private:
  Handle<Optimizer> default_;
  Entries entries_;
  std::vector<std::function<bool(const std::string&)>> matchers_;  // One for each entry.
};
Handle<OptimizerMap> optimizer_map(const Handle<Optimizer>& default_optimizer, OptimizerMap::Entries entries = {});

struct MultiOptimizerOptions {
  std::optional<double> loss_scale_factor{};
  std::string name{};
};
/// Trains each variable with the optimizer that a map chooses. It has no learning rate of its own.
class MultiOptimizer : public Optimizer {
 public:
  explicit MultiOptimizer(const Handle<OptimizerMap>& optimizer_map, const MultiOptimizerOptions& options = {});

  const Variable& learning_rate() const override;
  Config get_config() const override;
  std::vector<TrackedChild> trackable_children() const override;

 private:
  void on_build(const std::vector<Variable>& added) override;
  void take_step(const std::vector<Gradient>& gradients, const std::vector<Variable>& variables) override;

  Handle<OptimizerMap> map_;
  std::map<const void*, Optimizer*> chosen_;  // By the identity of a variable.
};
Handle<MultiOptimizer> multi_optimizer(const Handle<OptimizerMap>& optimizer_map,
                                       const MultiOptimizerOptions& options = {});

}  // namespace tfcpp::keras::optimizers
