#pragma once

#include <functional>
#include <string>
#include <utility>

#include "tfcpp/dispatch/variable.h"
#include "tfcpp/keras/handle.h"

namespace tfcpp::keras {

/// A figure that accumulates over batches. Its state must be in variables, because `update_state` is traced.
class Metric {
 public:
  explicit Metric(std::string name) : name_(std::move(name)) {}
  virtual ~Metric() = default;
  /// A new metric from Python's name for it or for a loss. "accuracy" is binary, sparse or categorical, whichever
  /// suits the shapes that it meets.
  static Handle<Metric> get(const std::string& name);

  const std::string& name() const { return name_; }
  virtual void update_state(const Tensor& y_true, const Tensor& y_pred) = 0;
  virtual Tensor result() const = 0;
  virtual void reset_state() = 0;

 private:
  std::string name_;
};

namespace metrics {

/// The running mean of any values, such as the losses of a training loop.
class Mean {
 public:
  Mean();

  /// The first axis is the samples. `sample_weight` is a scalar, or a vector with a weight for each.
  void update_state(const Tensor& values, const Tensor& sample_weight = {}) const;
  Tensor result() const;
  void reset_state() const;

 private:
  Variable total_;
  Variable count_;
};
Handle<Mean> mean();

/// The running mean of a function that scores each sample.
class MeanMetricWrapper : public Metric {
 public:
  using Score = std::function<Tensor(const Tensor& y_true, const Tensor& y_pred)>;
  MeanMetricWrapper(Score score, std::string name) : Metric(std::move(name)), score_(std::move(score)) {}

  void update_state(const Tensor& y_true, const Tensor& y_pred) override { mean_.update_state(score_(y_true, y_pred)); }
  Tensor result() const override { return mean_.result(); }
  void reset_state() override { mean_.reset_state(); }

 private:
  Score score_;
  Mean mean_;
};
Handle<MeanMetricWrapper> mean_metric_wrapper(const MeanMetricWrapper::Score& score, const std::string& name);

struct BinaryAccuracyOptions {
  std::string name = "binary_accuracy";
  double threshold = 0.5;
};
Handle<MeanMetricWrapper> binary_accuracy(const BinaryAccuracyOptions& options = {});

struct CategoricalAccuracyOptions {
  std::string name = "categorical_accuracy";
};
Handle<MeanMetricWrapper> categorical_accuracy(const CategoricalAccuracyOptions& options = {});

struct SparseCategoricalAccuracyOptions {
  std::string name = "sparse_categorical_accuracy";
};
Handle<MeanMetricWrapper> sparse_categorical_accuracy(const SparseCategoricalAccuracyOptions& options = {});

}  // namespace metrics
}  // namespace tfcpp::keras
