#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/keras/loss.h"
#include "tfcpp/keras/metric.h"
#include "tfcpp/keras/optimizer.h"

namespace tfcpp::data {
class Dataset;
}

/// What a model's `compile`, `fit`, `evaluate` and `predict` take and return.
namespace tfcpp::keras {

class Callback;

/// The losses or metrics of a model's outputs: `"mse"`, a list `{"mse", std::nullopt}`, or by the outputs' names
/// `{{"price", "mae"}, {"kind", {"accuracy", "auc"}}}`. A list has an item for each output, unless there is only one.
template <class T>
struct PerOutput {
  struct Some : std::vector<Identifier<T>> {
    Some() = default;
    template <std::convertible_to<Identifier<T>> One>
    Some(const One& one) : Some({Identifier<T>(one)}) {}
    Some(std::initializer_list<Identifier<T>> list) : std::vector<Identifier<T>>(list) {}
  };

  PerOutput() = default;
  template <std::convertible_to<Identifier<T>> One>
  PerOutput(const One& one) : entries(Some(one)) {}
  PerOutput(std::initializer_list<std::optional<Identifier<T>>> list) {
    std::vector<Some> items;
    items.reserve(list.size());
    for (const auto& item : list) items.push_back(item ? Some(*item) : Some());
    entries = items;
  }
  PerOutput(const std::vector<Identifier<T>>& list) : entries(std::vector<Some>(list.begin(), list.end())) {}
  PerOutput(std::initializer_list<std::pair<const std::string, Some>> dict) : entries(std::map(dict)) {}
  PerOutput(Group<Some> any) : entries(std::move(any)) {}

  Group<Some> entries;
};

struct CompileOptions {
  Identifier<Optimizer> optimizer = "rmsprop";
  /// One loss serves every output. A model with none minimises what its layers give `add_loss`.
  PerOutput<Loss> loss{};
  Group<double> loss_weights{};
  PerOutput<Metric> metrics{};
  /// Those that count `sample_weight` and `class_weight`.
  PerOutput<Metric> weighted_metrics{};
  /// Runs the steps op by op, so that they can be debugged.
  bool run_eagerly = false;
  /// Puts the optimizer of a "mixed_float16" model inside a `LossScaleOptimizer`.
  bool auto_scale_loss = true;
};

/// Inputs, and any targets and weights, with the samples along the first axis.
struct Samples {
  Tensors x{};
  Tensors y{};
  Tensors sample_weight{};
};

/// `{x, y}`, `{x, y, sample_weight}`, or a dataset of such batches.
struct ValidationData {
  ValidationData() = default;
  ValidationData(const Tensors& x, const Tensors& y, const Tensors& sample_weight = {})
      : samples{x, y, sample_weight} {}
  ValidationData(Samples tensors) : samples(std::move(tensors)) {}
  ValidationData(const data::Dataset& batches);

  Samples samples;
  std::shared_ptr<const data::Dataset> dataset;
};

/// The weight of a sample, by the class of its target. Any other class weighs 1.
using ClassWeight = std::map<std::int64_t, double>;
using Callbacks = std::vector<Handle<Callback>>;

struct FitOptions {
  /// For tensors. Unset, it is 32, or what makes `steps_per_epoch` batches.
  std::optional<std::int64_t> batch_size{};
  /// The epoch to stop before.
  int epochs = 1;
  /// 0 is silent, 1 draws a progress bar on a terminal and is otherwise as 2, and 2 prints a line for each epoch.
  int verbose = 1;
  Callbacks callbacks{};
  /// The fraction of the samples, taken from the end, to validate on. It excludes `validation_data`.
  double validation_split = 0;
  ValidationData validation_data{};
  /// Unset, tensors are shuffled. A dataset never is.
  std::optional<bool> shuffle{};
  ClassWeight class_weight{};
  /// For tensors: one for all outputs, or one for each.
  Tensors sample_weight{};
  int initial_epoch = 0;
  /// The most batches in an epoch. The next epoch goes on from there, and starts again once the data has ended.
  std::optional<std::int64_t> steps_per_epoch{};
  /// The most batches to validate on, always the first ones.
  std::optional<std::int64_t> validation_steps{};
  /// Unset, it is `batch_size`.
  std::optional<std::int64_t> validation_batch_size{};
  /// Validates after every so many epochs, or after those of a list, which count from 1.
  Group<int> validation_freq = 1;
};

// These are as in `FitOptions`. `steps` is the most batches to take.
struct EvaluateOptions {
  std::optional<std::int64_t> batch_size{};
  int verbose = 1;
  Tensors sample_weight{};
  std::optional<std::int64_t> steps{};
  Callbacks callbacks{};
};

struct PredictOptions {
  std::optional<std::int64_t> batch_size{};
  int verbose = 1;
  std::optional<std::int64_t> steps{};
  Callbacks callbacks{};
};

struct BatchOptions {
  Tensors sample_weight{};
  ClassWeight class_weight{};
};

/// "loss" and each metric, by name. One with several values gives "name[0]", "name[1]" and so on.
using Logs = std::map<std::string, double>;
/// The same as tensors, which a traced step can return.
using StepLogs = std::map<std::string, Tensor>;

struct History {
  std::vector<int> epoch;
  /// Each figure's value after each epoch. Those of validation start with "val_".
  std::map<std::string, std::vector<double>> history;
};

}  // namespace tfcpp::keras
