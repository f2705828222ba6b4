#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

/// What a model was compiled with, and its traced steps.
class Trainer {
 public:
  enum class Phase : std::uint8_t { train, test, predict };
  /// Runs one batch as one traced call. Only prediction has a result; the others update the metrics.
  using Step = std::function<Tensor(const Samples&)>;

  explicit Trainer(Model& model);

  void compile(const CompileOptions& options);
  bool compiled() const { return compiled_.has_value(); }
  Handle<Optimizer> optimizer() const { return settings().optimizer; }

  /// The step for samples like `x`, with every variable that it uses already made.
  Step prepare(Phase phase, const Tensor& x);
  void forget_traces();
  Explanation explain() const;

  /// Held by whoever uses the metrics, which training and testing share.
  [[nodiscard]] std::unique_lock<std::mutex> claim_metrics() { return std::unique_lock(metrics_mutex_); }
  void reset_metrics() const;
  Logs read_metrics() const;

 private:
  struct Settings {
    Handle<Optimizer> optimizer;
    Handle<Loss> loss;
    std::vector<Handle<Metric>> metrics;
    Handle<keras::metrics::Mean> mean_loss;
  };
  struct Traces;

  const Settings& settings() const;
  std::shared_ptr<const Traces> traces() const;
  Tensor run(Phase phase, const Tensor& x, const Tensor& y) const;

  Model* model_;
  std::optional<Settings> compiled_;
  std::vector<Variable> trained_;  // The weights that the traced training steps update.
  std::mutex metrics_mutex_;
  mutable std::mutex traces_mutex_;
  std::shared_ptr<const Traces> traces_;
};

}  // namespace tfcpp::keras
