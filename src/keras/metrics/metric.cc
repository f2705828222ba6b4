#include "tfcpp/keras/metric.h"

#include <numeric>

#include "keras/losses/weighting.h"
#include "keras/metrics/family.h"
#include "keras/support/naming.h"
#include "keras/support/tensors.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/initializers.h"
#include "tfcpp/keras/settings.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {

Metric::Metric(MetricOptions options, Arguments arguments)
    : Configurable(std::move(arguments)), options_(std::move(options)) {
  if (options_.dtype == invalid) options_.dtype = backend::floatx();
}

const std::string& Metric::name() const {
  std::call_once(named_, [&] {
    if (options_.name.empty()) options_.name = automatic_name(to_snake_case(class_name()));
  });
  return options_.name;
}

Config Metric::get_config() const {
  Config config = Configurable::get_config();
  config.set("name", name());
  config.set("dtype", std::string(dtype_name(dtype())));
  return config;
}

void Metric::reset_state() {
  for (const Variable& variable : variables_) variable.assign(zeros(variable.shape(), {.dtype = variable.dtype()}));
}

Tensor Metric::operator()(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) {
  update_state(y_true, y_pred, sample_weight);
  return result();
}

Variable Metric::add_variable(const Shape& shape, const MetricVariableOptions& options) {
  const Scope eager = init_scope();
  const DType type = options.dtype == invalid ? dtype() : options.dtype;
  const Tensor first = options.initializer.name() == "zeros" ? zeros(shape, {.dtype = type})
                                                             : options.initializer.resolve()(shape, type);
  return variables_.emplace_back(Variable(first, {.trainable = false, .name = options.name}));
}

namespace metrics {
namespace {

/// Throws unless `weights` broadcast to `values`. The two shapes are theirs as the caller gave them.
void require_weights_fit(const Tensor& weights, const Tensor& values, const Shape& given, const Shape& wanted) {
  bool fits = weights.rank() == values.rank();
  for (int i = 0; fits && i < weights.rank(); ++i) {
    const std::int64_t size = weights.shape()[i];
    fits = size == 1 || size < 0 || values.shape()[i] < 0 || size == values.shape()[i];
  }
  if (!fits)
    throw InvalidArgumentError("Expected one weight, or weights shaped as the leading axes of ", wanted, ", got ",
                               given);
}

/// The mean or sum over all axes but the `kept` first ones.
Tensor collapse(const Tensor& x, int kept, bool mean) {
  if (x.rank() <= kept) return x;
  std::vector<std::int64_t> axes(x.rank() - kept);
  std::iota(axes.begin(), axes.end(), kept);
  return mean ? reduce_mean(x, {.axis = axes}) : reduce_sum(x, {.axis = axes});
}

/// A weighted value for each sample, and its weight, which is undefined if all count alike.
std::pair<Tensor, Tensor> by_sample(const Tensor& all, const Tensor& sample_weight, DType dtype, bool mean) {
  if (!sample_weight.defined()) return {collapse(cast(all, dtype), 1, mean), {}};
  auto [values, weights] = match_ranks(cast(all, dtype), masked_weights(sample_weight, mask_of(all), dtype));
  values = collapse(values, weights.rank(), mean);
  require_weights_fit(weights, values, sample_weight.shape(), all.shape());
  if (weights.shape() != values.shape() || !weights.shape().is_fully_defined())
    weights = broadcast_to(weights, shape(values));
  return {collapse(values * weights, 1, mean), collapse(weights, 1, mean)};
}

Tensor total_of(const Tensor& x) { return x.rank() == 0 ? x : reduce_sum(x); }

}  // namespace

Tensor element_weights(const Tensor& sample_weight, const Tensor& x) {
  if (!sample_weight.defined()) return ones_like(x);
  Tensor weights = cast(sample_weight, x.dtype());
  if (weights.rank() == x.rank() + 1 && weights.shape()[-1] == 1) weights = squeeze(weights, {.axis = -1});
  for (int rank = weights.rank(); rank < x.rank(); ++rank) weights = expand_dims(weights, -1);
  require_weights_fit(weights, x, sample_weight.shape(), x.shape());
  return broadcast_to(weights, shape(x));
}

Tensor chosen_classes(const Tensor& y_pred, std::optional<double> threshold) {
  if (threshold) return y_pred > *threshold;
  return (y_pred >= reduce_max(y_pred, {.axis = -1, .keepdims = true})) & (abs(y_pred) > 1e-9);
}

std::int64_t column_count(const Metric& metric, const Tensor& y_pred, std::int64_t kept) {
  if (y_pred.rank() != 2 || y_pred.shape()[1] < 0) {
    throw InvalidArgumentError("Metric '", metric.name(),
                               "': expected a matrix with a known number of columns, got shape ", y_pred.shape());
  }
  if (kept >= 0 && kept != y_pred.shape()[1]) {
    throw InvalidArgumentError("Metric '", metric.name(), "': expected ", kept, " columns, got shape ", y_pred.shape());
  }
  return y_pred.shape()[1];
}

void require_same_shape(const Metric& metric, const Tensor& y_true, const Tensor& y_pred) {
  if (y_true.shape().is_compatible_with(y_pred.shape())) return;
  throw InvalidArgumentError("Metric '", metric.name(), "': expected labels shaped as the predictions, ",
                             y_pred.shape(), ", got ", y_true.shape());
}

void throw_no_batch_yet(const Metric& metric) {
  throw FailedPreconditionError("Metric '", metric.name(), "' has no result before its first `update_state`");
}

Tensor Reduce::operator()(const Tensor& values, const Tensor& sample_weight) {
  add(values, sample_weight);
  return result();
}

void Reduce::update_state(const Tensor& /*y_true*/, const Tensor& /*y_pred*/, const Tensor& /*sample_weight*/) {
  throw InvalidArgumentError("Metric '", name(), "' takes values, not labels and predictions. Update it as a ",
                             class_name(), ", or wrap a function in mean_metric_wrapper");
}

Sum::Sum(const MetricOptions& options)
    : Reduce(metric_options(options, "sum")), total_(add_variable({}, {.name = "total"})) {}

void Sum::add(const Tensor& values, const Tensor& sample_weight) {
  total_.assign_add(total_of(by_sample(values, sample_weight, dtype(), false).first));
}

Mean::Mean(const MetricOptions& options) : Mean(metric_options(options, "mean"), {}) {}

Mean::Mean(const MetricOptions& options, Arguments arguments)
    : Reduce(options, std::move(arguments)),
      total_(add_variable({}, {.name = "total"})),
      count_(add_variable({}, {.name = "count"})) {}

void Mean::add(const Tensor& values, const Tensor& sample_weight) {
  const auto [means, weights] = by_sample(values, sample_weight, dtype(), true);
  total_.assign_add(total_of(means));
  count_.assign_add(weights.defined() ? total_of(weights) : element_count(means, dtype()));
}

Tensor Mean::result() const { return divide_no_nan(total_, count_); }

MeanMetricWrapper::MeanMetricWrapper(SampleFunction fn, const MetricOptions& options)
    : MeanMetricWrapper(std::move(fn), options, unsavable_function(), Direction::unknown) {}

MeanMetricWrapper::MeanMetricWrapper(SampleFunction fn, const MetricOptions& options, Arguments arguments,
                                     Direction direction)
    : Mean(options, std::move(arguments)), fn_(std::move(fn)), direction_(direction) {
  if (!fn_) throw InvalidArgumentError("MeanMetricWrapper: expected a function, got an empty one");
}

void MeanMetricWrapper::update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) {
  add(fn_(y_true, y_pred), masked_weights(sample_weight, mask_of(y_pred), dtype()));
}

Handle<Sum> sum(const MetricOptions& options) { return make<Sum>(options); }
Handle<Mean> mean(const MetricOptions& options) { return make<Mean>(options); }
Handle<MeanMetricWrapper> mean_metric_wrapper(const SampleFunction& fn, const MetricOptions& options) {
  return make<MeanMetricWrapper>(fn, options);
}

}  // namespace metrics
}  // namespace tfcpp::keras
