#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "keras/training/feed.h"
#include "keras/training/objectives.h"
#include "tfcpp/dispatch/concrete_function.h"

namespace tfcpp::keras {

/// Where a running `fit` is. A callback may move it on before the first epoch.
struct Fit {
  Feed feed;
  ClassWeight class_weight;
  int epoch = 0;
  std::int64_t first_batch = 0;
};

/// What a model was compiled with, and its traced steps.
class Trainer {
 public:
  enum class Phase : std::uint8_t { train, train_together, test, predict };
  /// The figures of training or testing, or the outputs of prediction.
  using Result = std::pair<StepLogs, Tensors>;
  /// Runs one batch as one traced call.
  using Step = std::function<Result(const Samples&)>;
  struct Settings {
    CompileOptions options;  // With the optimizer as an object.
    Handle<Optimizer> optimizer;
    Objectives objectives;
    Handle<metrics::Mean> mean_loss;
    bool tracks_loss = false;  // Whether any step has used `mean_loss`.
  };

  explicit Trainer(Model& model);
  static Trainer& of(const Model& model) { return *model.trainer_; }

  void compile(const CompileOptions& options);
  bool compiled() const { return compiled_.has_value(); }
  Settings& settings();
  /// The compiled losses and metrics, for results like `y_pred`.
  const Objectives& objectives(const Tensors& y_pred);

  /// The step for batches in the form of `batch`.
  Step prepare(Phase phase, const Samples& batch);
  /// The trace of the running `fit`'s step, unless it runs eagerly. Only for `on_train_begin`.
  std::optional<ConcreteFunction> trace_of_fit();
  /// Every variable that the running `fit` may change, in an order that another process finds too.
  std::vector<Variable> training_state();
  static Phase phase_of_fit();
  /// This rank's part of the samples that all ranks train on in a step.
  const Variable& share();
  void forget_traces();
  Explanation explain() const;

  /// Held by whoever uses the metrics, which training and testing share.
  [[nodiscard]] auto claim_metrics() { return std::unique_lock(metrics_mutex_); }
  Figures figures() const;

  std::vector<Handle<Metric>> registered_metrics;
  Fit* running_fit = nullptr;

 private:
  struct Traces;
  std::shared_ptr<const Traces> traces() const;
  Result take_step(Phase phase, const Samples& batch);
  bool freezing_has_changed() const;
  void follow_freezing();

  Model* model_;
  std::optional<Settings> compiled_;
  std::optional<Variable> share_;
  std::optional<std::vector<Variable>> trained_;  // The weights that were trainable when the steps were traced.
  std::recursive_mutex metrics_mutex_;            // A callback may evaluate during `fit`.
  mutable std::mutex traces_mutex_;
  std::shared_ptr<const Traces> traces_;
};

}  // namespace tfcpp::keras
