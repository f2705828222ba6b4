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
#include "tfcpp/keras/losses.h"
#include "tfcpp/keras/metrics.h"
#include "tfcpp/keras/optimizers.h"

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

struct FitOptions {
  std::int64_t batch_size = 32;
  /// The epoch to stop before.
  int epochs = 1;
  /// 0 is silent, 1 draws a progress bar on a terminal and is otherwise as 2, and 2 prints a line for each epoch.
  int verbose = 1;
  /// The fraction of the samples, taken from the end, to validate on. It excludes `validation_data`.
  double validation_split = 0;
  Samples validation_data{};
  bool shuffle = true;
  int initial_epoch = 0;
};

/// The options of one pass over the data, as in `FitOptions`.
struct PassOptions {
  std::int64_t batch_size = 32;
  int verbose = 1;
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
  /// How the engine runs the steps that `fit`, `evaluate` and `predict` have taken since `compile`.
  Explanation explain() const;

  std::vector<Handle<Layer>> layers() const;
  Handle<Layer> get_layer(const std::string& name) const;
  /// Prints a table of the layers.
  void summary() const;
  void summary(std::ostream& out) const;

  /// Writes Keras 3's `.weights.h5`, with the optimizer's state. The file is replaced whole or not at all.
  void save_weights(const std::string& filepath) const;
  /// Reads such a file, and the optimizer's state if the model is compiled alike. A failure changes nothing.
  void load_weights(const std::string& filepath) const;

 protected:
  /// For a model whose `call` has changed since its steps were traced.
  void forget_traces();

 private:
  std::unique_ptr<Trainer> trainer_;
};

}  // namespace tfcpp::keras
