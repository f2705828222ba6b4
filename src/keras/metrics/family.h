#pragma once

#include <optional>

#include "keras/losses/family.h"
#include "tfcpp/keras/metric.h"

/// What the built-in metrics share.
namespace tfcpp::keras::metrics {

/// Without a `default_name`, metrics are named after their class and numbered.
template <class Options>
MetricOptions metric_options(const Options& options, const char* default_name = "") {
  return {options.name.empty() ? default_name : options.name, options.dtype};
}

/// A weight for each element of `x`, in its dtype, from weights for its leading axes. Undefined ones are all 1.
Tensor element_weights(const Tensor& sample_weight, const Tensor& x);

/// Which predictions are above `threshold`, or without one are the greatest of their sample and not 0.
Tensor chosen_classes(const Tensor& y_pred, std::optional<double> threshold);

/// The columns of a matrix of predictions, for which `metric` keeps totals. `kept` is how many it has so far, or -1.
std::int64_t column_count(const Metric& metric, const Tensor& y_pred, std::int64_t kept);

/// Throws unless the labels are shaped as the predictions.
void require_same_shape(const Metric& metric, const Tensor& y_true, const Tensor& y_pred);

/// For a `result` whose variables the first batch makes.
[[noreturn]] void throw_no_batch_yet(const Metric& metric);

}  // namespace tfcpp::keras::metrics
