#include "tfcpp/keras/metrics.h"

#include "keras/support/naming.h"
#include "keras/support/tensors.h"
#include "tfcpp/keras/losses.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace metrics {
namespace {

Tensor binary_matches_above(double threshold, const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, scores] = match_ranks(cast(y_true, float32), cast(y_pred, float32));
  return labels == cast(scores > threshold, float32);
}

Tensor binary_matches(const Tensor& y_true, const Tensor& y_pred) {
  return binary_matches_above(BinaryAccuracyOptions().threshold, y_true, y_pred);
}

Tensor sparse_matches(const Tensor& y_true, const Tensor& y_pred) {
  return cast(class_numbers(y_true, y_pred), int64) == argmax(y_pred, {.axis = -1});
}

Tensor categorical_matches(const Tensor& y_true, const Tensor& y_pred) {
  return sparse_matches(argmax(cast(y_true, float32), {.axis = -1}), y_pred);
}

Tensor matches_by_shape(const Tensor& y_true, const Tensor& y_pred) {
  if (y_pred.shape()[-1] == 1) return binary_matches(y_true, y_pred);
  const bool sparse = y_true.rank() < y_pred.rank() || y_true.shape()[-1] == 1;
  return sparse ? sparse_matches(y_true, y_pred) : categorical_matches(y_true, y_pred);
}

SampleFunction score_named(const std::string& name) {
  static constexpr auto kByName = std::to_array<std::pair<std::string_view, Tensor (*)(const Tensor&, const Tensor&)>>({
      {"accuracy", matches_by_shape},
      {"acc", matches_by_shape},
      {"binary_accuracy", binary_matches},
      {"categorical_accuracy", categorical_matches},
      {"sparse_categorical_accuracy", sparse_matches},
  });
  try {
    const Handle<Loss> loss = Loss::get(name);
    return [loss](const Tensor& y_true, const Tensor& y_pred) {
      const auto [labels, scores] = match_ranks(y_true, y_pred);
      return broadcast_to(loss(labels, scores), shape(scores)[slice(0, 1)]);
    };
  } catch (const InvalidArgumentError&) {
    return look_up("a metric that is not a loss", kByName, name);
  }
}

}  // namespace

Handle<MeanMetricWrapper> binary_accuracy(const BinaryAccuracyOptions& options) {
  return mean_metric_wrapper(std::bind_front(binary_matches_above, options.threshold), {options.name});
}

Handle<MeanMetricWrapper> categorical_accuracy(const CategoricalAccuracyOptions& options) {
  return mean_metric_wrapper(categorical_matches, {options.name});
}

Handle<MeanMetricWrapper> sparse_categorical_accuracy(const SparseCategoricalAccuracyOptions& options) {
  return mean_metric_wrapper(sparse_matches, {options.name});
}

}  // namespace metrics

Handle<Metric> Metric::get(const std::string& name) {
  return metrics::mean_metric_wrapper(metrics::score_named(name), {name});
}

}  // namespace tfcpp::keras
