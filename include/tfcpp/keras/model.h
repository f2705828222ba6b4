#pragma once

#include <atomic>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "tfcpp/core/explanation.h"
#include "tfcpp/keras/fit_options.h"
#include "tfcpp/keras/layer.h"

namespace tfcpp::keras {

class Trainer;

struct LoadWeightsOptions {
  /// Passes over a layer whose weights do not fit, with a warning.
  bool skip_mismatch = false;
  /// Matches the layers of a Keras 2 file by their names.
  bool by_name = false;
};

/// A layer that can be trained and saved. Make one with `sequential` or `model`, or derive from it as from `Layer`.
class Model : public Layer {
 public:
  explicit Model(const LayerOptions& options = {});
  ~Model() override;

  /// Makes the weights of every layer, without computing. The batch size may be -1. For several inputs, or a class
  /// that overrides this to make its own weights, use `compute_output_spec`.
  void build(const Shape& input_shape) override;

  void compile(const CompileOptions& options = {});
  bool compiled() const;
  Handle<Optimizer> optimizer() const;
  /// The options of `compile`, as a `.keras` file keeps them. Empty if it is not compiled.
  virtual Config get_compile_config() const;
  /// Compiles, and builds the optimizer if the model is built.
  virtual void compile_from_config(const Config& config);

  // A dataset's batches are `x`, `(x, y)` or `(x, y, sample_weight)`, each part a tensor, a tuple or a map.
  History fit(const Tensors& x, const Tensors& y, const FitOptions& options = {});
  History fit(const Tensors& x, const FitOptions& options = {});
  History fit(const data::Dataset& dataset, const FitOptions& options = {});
  Logs evaluate(const Tensors& x, const Tensors& y, const EvaluateOptions& options = {});
  Logs evaluate(const Tensors& x, const EvaluateOptions& options = {});
  Logs evaluate(const data::Dataset& dataset, const EvaluateOptions& options = {});
  /// Any number of threads may predict at once.
  Tensor predict(const Tensors& x, const PredictOptions& options = {});
  Tensor predict(const data::Dataset& dataset, const PredictOptions& options = {});
  /// The same for a model with any number of results.
  Tensors predict_all(const Tensors& x, const PredictOptions& options = {});
  Tensors predict_all(const data::Dataset& dataset, const PredictOptions& options = {});

  // One step. The figures are those of this batch alone.
  Logs train_on_batch(const Tensors& x, const Tensors& y = {}, const BatchOptions& options = {});
  Logs test_on_batch(const Tensors& x, const Tensors& y = {}, const BatchOptions& options = {});
  Tensor predict_on_batch(const Tensors& x);
  Tensors predict_all_on_batch(const Tensors& x);
  /// How the engine runs the steps that have been taken since `compile`.
  Explanation explain() const;

  /// What `fit` does with a batch. It is traced, and returns the figures to report. If it returns none, as it does
  /// unless overridden, they are the results of `metrics`, which are computed only when they are looked at.
  virtual StepLogs train_step(const Samples& data);
  virtual StepLogs test_step(const Samples& data);
  virtual Tensors predict_step(const Samples& data);
  /// The sum of the compiled losses and of `losses`.
  virtual Tensor compute_loss(const Samples& data, const Tensors& y_pred, bool training);
  /// Updates the compiled metrics.
  virtual void compute_metrics(const Samples& data, const Tensors& y_pred);

  /// The mean loss, the compiled metrics, each output's mean loss, and those registered. Each epoch resets them.
  std::vector<Handle<Metric>> metrics() const;
  StepLogs get_metrics_result() const;
  void reset_metrics();

  // A callback, or another thread, sets one of these to end the loop after the current batch.
  std::atomic<bool> stop_training = false;
  std::atomic<bool> stop_evaluating = false;
  std::atomic<bool> stop_predicting = false;

  std::vector<Handle<Layer>> layers() const;
  Handle<Layer> get_layer(const std::string& name) const;
  /// Prints a table of the layers.
  void summary() const;
  void summary(std::ostream& out) const;

  /// Writes a `.keras` file, whole or not at all.
  void save(const std::string& filepath) const;
  /// Writes Keras 3's `.weights.h5`, with the optimizer's state. The file is replaced whole or not at all.
  void save_weights(const std::string& filepath) const;
  /// Reads such a file, and the optimizer's state if the model is compiled alike. A failure changes nothing.
  void load_weights(const std::string& filepath, const LoadWeightsOptions& options = {});
  /// Python's `export`: writes a SavedModel for inference.
  void export_saved_model(const std::string& folder) const;

 protected:
  /// Adds `metric`, which a step of your own updates, to `metrics`.
  template <class T>
  Handle<T> register_metric(const Handle<T>& metric) {
    add_metric(metric);
    return metric;
  }
  /// For a step of your own: counts the loss of a batch in the figure "loss".
  void track_loss(const Samples& data, const Tensor& loss);
  /// For a model whose `call` has changed since its steps were traced.
  void forget_traces();

 private:
  friend class Trainer;
  void add_metric(const Handle<Metric>& metric);

  std::unique_ptr<Trainer> trainer_;
};

}  // namespace tfcpp::keras
