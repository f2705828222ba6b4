#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/core/explanation.h"
#include "tfcpp/keras/layer.h"
#include "tfcpp/keras/loss.h"
#include "tfcpp/keras/metric.h"
#include "tfcpp/keras/optimizer.h"

namespace tfcpp::data {
class Dataset;
}

namespace tfcpp::keras {

class Trainer;

struct CompileOptions {
  Identifier<Optimizer> optimizer = "rmsprop";
  /// Required.
  std::optional<Identifier<Loss>> loss{};
  std::vector<Identifier<Metric>> metrics{};
};

/// Inputs and their targets, with the samples along the first axis.
struct Samples {
  Tensor x{};
  Tensor y{};
};

/// `{x, y}`, or a dataset of such batches.
struct ValidationData {
  ValidationData() = default;
  ValidationData(const Tensor& x, const Tensor& y) : samples{x, y} {}
  ValidationData(Samples tensors) : samples(std::move(tensors)) {}
  ValidationData(const data::Dataset& batches);

  Samples samples;
  std::shared_ptr<const data::Dataset> dataset;
};

struct FitOptions {
  /// For tensors. Unset, it is 32.
  std::optional<std::int64_t> batch_size{};
  /// The epoch to stop before.
  int epochs = 1;
  /// 0 is silent, 1 draws a progress bar on a terminal and is otherwise as 2, and 2 prints a line for each epoch.
  int verbose = 1;
  /// The fraction of the samples, taken from the end, to validate on. It excludes `validation_data`.
  double validation_split = 0;
  ValidationData validation_data{};
  /// Unset, tensors are shuffled. A dataset never is.
  std::optional<bool> shuffle{};
  int initial_epoch = 0;
  /// The most batches in an epoch. The next epoch goes on from there, and starts again once the data has ended.
  std::optional<std::int64_t> steps_per_epoch{};
  /// The most batches to validate on, always the first ones.
  std::optional<std::int64_t> validation_steps{};
};

/// The options of one pass over the data, as in `FitOptions`.
struct PassOptions {
  std::optional<std::int64_t> batch_size{};
  int verbose = 1;
  /// The most batches to take.
  std::optional<std::int64_t> steps{};
};

/// "loss" and each metric, by name.
using Logs = std::map<std::string, double>;

struct History {
  std::vector<int> epoch;
  /// Each figure's value after each epoch. Those of validation start with "val_".
  std::map<std::string, std::vector<double>> history;
};

/// A layer that can be trained and saved. Make one with `sequential` or `model`, or derive from it as from `Layer`.
class Model : public Layer {
 public:
  explicit Model(const LayerOptions& options = {});
  ~Model() override;

  void compile(const CompileOptions& options);
  bool compiled() const;
  Handle<Optimizer> optimizer() const;

  History fit(const Tensor& x, const Tensor& y, const FitOptions& options = {});
  Logs evaluate(const Tensor& x, const Tensor& y, const PassOptions& options = {});
  /// Any number of threads may predict at once.
  Tensor predict(const Tensor& x, const PassOptions& options = {});
  // The same on a dataset of batches, each a pair of inputs and targets. `predict` needs no targets.
  History fit(const data::Dataset& dataset, const FitOptions& options = {});
  Logs evaluate(const data::Dataset& dataset, const PassOptions& options = {});
  Tensor predict(const data::Dataset& dataset, const PassOptions& options = {});
  /// How the engine runs the steps that `fit`, `evaluate` and `predict` have taken since `compile`.
  Explanation explain() const;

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
  void load_weights(const std::string& filepath);

 protected:
  /// For a model whose `call` has changed since its steps were traced.
  void forget_traces();

 private:
  std::unique_ptr<Trainer> trainer_;
};

}  // namespace tfcpp::keras
