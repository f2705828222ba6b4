#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "tfcpp/dispatch/variable.h"
#include "tfcpp/keras/loss.h"

namespace tfcpp::keras {

class Initializer;

struct MetricOptions {
  /// By default, after the class.
  std::string name{};
  /// That of its state. By default, `backend::floatx`.
  DType dtype = invalid;
};

struct MetricVariableOptions {
  Identifier<Initializer> initializer = "zeros";
  /// By default, the metric's.
  DType dtype = invalid;
  std::string name{};
};

/// A figure that accumulates over batches. Its state must come from `add_variable`, because `update_state` is traced.
class Metric : public Configurable {
 public:
  enum class Direction : std::uint8_t { unknown, up, down };
  static constexpr std::string_view module = "keras.metrics";
  /// A new metric called `name`, which is Python's for one, such as "mae". "accuracy" and "crossentropy" are binary,
  /// sparse or categorical, whichever suits the shapes that they meet.
  static Handle<Metric> get(const std::string& name);

  const std::string& name() const;
  DType dtype() const { return options_.dtype; }
  /// In the order of Python's files. A few metrics have none until they have seen a batch.
  const std::vector<Variable>& variables() const { return variables_; }
  Config get_config() const override;

  virtual void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {}) = 0;
  /// A scalar, or for some a value for each class or threshold.
  virtual Tensor result() const = 0;
  /// Sets every variable to zero.
  virtual void reset_state();
  /// Which way it improves, for callbacks that monitor it.
  virtual Direction direction() const { return Direction::unknown; }
  /// `update_state`, then `result`.
  Tensor operator()(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {});

 protected:
  explicit Metric(MetricOptions options = {}, Arguments arguments = {});
  /// It may be called during a trace.
  Variable add_variable(const Shape& shape = {}, const MetricVariableOptions& options = {});

 private:
  mutable MetricOptions options_;
  mutable std::once_flag named_;
  std::vector<Variable> variables_;
};

namespace metrics {

/// The base of the metrics that take values rather than labels and predictions.
class Reduce : public Metric {
 public:
  /// The first axis is the samples. `sample_weight` is a scalar, or is shaped as the leading axes.
  void update_state(const Tensor& values, const Tensor& sample_weight = {}) { add(values, sample_weight); }
  Tensor operator()(const Tensor& values, const Tensor& sample_weight = {});

 protected:
  using Metric::Metric;
  virtual void add(const Tensor& values, const Tensor& sample_weight) = 0;

 private:
  void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) override;
};

/// The running sum of any values.
class Sum : public Reduce {
 public:
  explicit Sum(const MetricOptions& options = {});
  Tensor result() const override { return total_; }

 private:
  void add(const Tensor& values, const Tensor& sample_weight) override;

  Variable total_;
};
Handle<Sum> sum(const MetricOptions& options = {});

/// The running mean of any values, such as the losses of a training loop.
class Mean : public Reduce {
 public:
  explicit Mean(const MetricOptions& options = {});
  Tensor result() const override;

 protected:
  Mean(const MetricOptions& options, Arguments arguments);
  void add(const Tensor& values, const Tensor& sample_weight) override;

 private:
  Variable total_;
  Variable count_;
};
Handle<Mean> mean(const MetricOptions& options = {});

/// The running mean of a function's scores. Those that the mask of `y_pred` hides do not count.
class MeanMetricWrapper : public Mean {
 public:
  explicit MeanMetricWrapper(SampleFunction fn, const MetricOptions& options = {});
  /// `arguments` are what a file says of `fn`.
  MeanMetricWrapper(SampleFunction fn, const MetricOptions& options, Arguments arguments, Direction direction);

  const SampleFunction& function() const { return fn_; }
  Direction direction() const override { return direction_; }
  void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {}) override;
  using Metric::operator();

 private:
  SampleFunction fn_;
  Direction direction_;
};
Handle<MeanMetricWrapper> mean_metric_wrapper(const SampleFunction& fn, const MetricOptions& options = {});

}  // namespace metrics
}  // namespace tfcpp::keras
