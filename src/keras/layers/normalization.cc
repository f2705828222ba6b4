#include "tfcpp/keras/layers/normalization.h"

#include <algorithm>
#include <cmath>

#include "keras/config/builtin.h"
#include "keras/support/axes.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras {

/// A dict of the bounds that are set, or null.
template <>
struct Converter<layers::RenormClipping> {
  static Config write(const layers::RenormClipping& value) {
    Config bounds = arguments(value)();
    for (const std::string_view name : kFieldNames<layers::RenormClipping>) {
      if (bounds[name].is_null()) bounds.take(name);
    }
    return bounds.keys().empty() ? Config() : bounds;
  }
  static layers::RenormClipping read(Config config) {
    const auto value = take_options<layers::RenormClipping>(config);
    require_no_other_options(config);
    return value;
  }
};

namespace layers {
namespace {

/// The places of BatchNormalization's statistics. The last three are for renormalisation.
enum Statistic : std::uint8_t { kMean, kVariance, kDeviation, kRenormMean, kRenormDeviation };

Tensor at_least_float32(const Tensor& x) { return x.dtype() == float64 ? x : cast(x, float32); }

std::vector<std::int64_t> sorted_axes(const Axes& axes) {
  std::vector<std::int64_t> list = axes.list();
  if (list.empty()) throw InvalidArgumentError("Expected at least one axis to normalise");
  std::ranges::sort(list);
  return list;
}

void move_towards(const Variable& average, const Tensor& value, double momentum) {
  average.assign(cast(cast(average, value.dtype()) * momentum + value * (1 - momentum), average.dtype()));
}

/// The moments of the steps that `mask` keeps. The rest may hold anything, NaN too.
nn::Moments masked_moments(const Tensor& x, const Tensor& mask, const Axes& axes) {
  if (mask.rank() != x.rank() - 1)
    throw InvalidArgumentError("expected a mask with one axis fewer than the inputs, got shape ", mask.shape());
  const Tensor kept = expand_dims(cast(mask, dtype_of<bool>), -1);
  const auto sum_of_kept = [&](const Tensor& values) { return reduce_sum(where(kept, values, 0), {axes, true}); };
  const Tensor count = sum_of_kept(ones_like(x)) + backend::epsilon();
  const Tensor mean = sum_of_kept(x) / count;
  const Tensor variance = sum_of_kept(square(where(kept, x - mean, 0))) / count;
  return {squeeze(mean, {.axis = axes}), squeeze(variance, {.axis = axes})};
}

}  // namespace

template <class Options>
AffineNormalization::AffineNormalization(const LayerSetup& setup, const Options& options, bool center, bool scale)
    : Layer(setup), epsilon_(require_non_negative(options.epsilon, "epsilon")) {
  support_masking();
  const auto beta = options.beta_initializer.resolve();
  const auto gamma = options.gamma_initializer.resolve();
  if (center) beta_options_ = {beta, invalid, true, options.beta_regularizer, options.beta_constraint, "beta"};
  if (scale) gamma_options_ = {gamma, invalid, true, options.gamma_regularizer, options.gamma_constraint, "gamma"};
}

const Variable& AffineNormalization::gamma() const {
  if (!gamma_) throw FailedPreconditionError("Layer '", name(), "' is not built, or uses no gamma");
  return *gamma_;
}

const Variable& AffineNormalization::beta() const {
  if (!beta_) throw FailedPreconditionError("Layer '", name(), "' is not built, or uses no beta");
  return *beta_;
}

void AffineNormalization::add_gamma_and_beta(const Shape& shape) {
  if (gamma_options_) gamma_ = add_weight(shape, *gamma_options_);
  if (beta_options_) beta_ = add_weight(shape, *beta_options_);
}

std::pair<Tensor, Tensor> AffineNormalization::gamma_and_beta(
    DType dtype, const std::function<Tensor(const Tensor&)>& arrange) const {
  return {gamma_ ? arrange(cast(*gamma_, dtype)) : Tensor(), beta_ ? arrange(cast(*beta_, dtype)) : Tensor()};
}

BatchNormalization::BatchNormalization(const BatchNormalizationOptions& options)
    : AffineNormalization(layer_setup(options), options, options.center, options.scale), options_(options) {
  if (options.axis.list().size() != 1)
    throw InvalidArgumentError("BatchNormalization: expected one axis, got ", options.axis.list().size());
  require_fraction(options.momentum, "BatchNormalization's momentum");
  const auto& [rmax, rmin, dmax] = options.renorm_clipping;
  if (rmax && rmin) require_non_negative(*rmax - *rmin, "renorm_clipping's rmax - rmin");
  require_non_negative(dmax.value_or(0), "renorm_clipping's dmax");
  options_.moving_mean_initializer = options.moving_mean_initializer.resolve();
  options_.moving_variance_initializer = options.moving_variance_initializer.resolve();
}

const Variable& BatchNormalization::statistic(std::size_t index) const {
  if (statistics_.empty()) throw FailedPreconditionError("Layer '", name(), "' has no statistics until it is built");
  return statistics_[index];
}

void BatchNormalization::build(const Shape& input_shape) {
  const int axis = input_shape.axis_index(options_.axis.list()[0]);
  const Shape features{input_shape[axis]};
  add_gamma_and_beta(features);
  const auto add_statistic = [&](const char* name, const Identifier<Initializer>& initializer) {
    statistics_.push_back(add_weight(features, {.initializer = initializer, .trainable = false, .name = name}));
  };
  statistics_.clear();
  add_statistic("moving_mean", options_.moving_mean_initializer);
  add_statistic("moving_variance", options_.moving_variance_initializer);
  if (options_.renorm) {
    const auto deviation = initializers::constant(sqrt(moving_variance()));
    add_statistic("moving_stddev", deviation);
    add_statistic("renorm_mean", options_.moving_mean_initializer);
    add_statistic("renorm_stddev", deviation);
  }
  set_input_spec(InputSpec{.ndim = input_shape.rank(), .axes = {{axis, features[0]}}});
}

std::pair<Tensor, Tensor> BatchNormalization::renormalize(const Tensor& mean, const Tensor& variance) const {
  const auto value = [&](Statistic which) { return cast(statistics_[which], mean.dtype()); };
  const Tensor deviation = sqrt(variance + epsilon());
  const Tensor usual = math::maximum(value(kRenormDeviation), std::sqrt(epsilon()));
  Tensor ratio = deviation / usual;
  Tensor difference = (mean - value(kRenormMean)) / usual;
  const auto& [rmax, rmin, dmax] = options_.renorm_clipping;
  if (rmin) ratio = math::maximum(ratio, *rmin);
  if (rmax) ratio = math::minimum(ratio, *rmax);
  if (dmax) difference = clip_by_value(difference, -*dmax, *dmax);

  move_towards(statistics_[kRenormMean], mean, options_.renorm_momentum);
  move_towards(statistics_[kRenormDeviation], deviation, options_.renorm_momentum);
  move_towards(statistics_[kDeviation], deviation, options_.momentum);
  statistics_[kVariance].assign(nn::relu(square(statistics_[kDeviation]) - epsilon()));
  return {stop_gradient(ratio), stop_gradient(difference)};
}

Tensor BatchNormalization::call(const Tensor& inputs, const CallOptions& options) {
  const Tensor x = at_least_float32(inputs);
  const std::vector<std::int64_t>& axis = options_.axis.list();
  const auto arrange = [&](const Tensor& values) { return along_axes(values, x.shape(), axis); };
  auto [gamma, beta] = gamma_and_beta(x.dtype(), arrange);
  nn::Moments moments;
  if (options.training && trainable()) {
    const Axes others = other_axes(x.shape(), axis);
    moments = mask_of(inputs).defined() ? masked_moments(x, mask_of(inputs), others) : nn::moments(x, others);
    move_towards(statistics_[kMean], moments.mean, options_.momentum);
    if (options_.renorm) {
      const auto [ratio, difference] = renormalize(moments.mean, moments.variance);
      const Tensor shift = gamma.defined() ? arrange(difference) * gamma : arrange(difference);
      beta = beta.defined() ? shift + beta : shift;
      gamma = gamma.defined() ? arrange(ratio) * gamma : arrange(ratio);
    } else {
      move_towards(statistics_[kVariance], moments.variance, options_.momentum);
    }
  } else {
    moments = {cast(moving_mean(), x.dtype()), cast(moving_variance(), x.dtype())};
  }
  return cast(nn::batch_normalization(x, arrange(moments.mean), arrange(moments.variance), beta, gamma, epsilon()),
              compute_dtype());
}

LayerNormalization::LayerNormalization(const LayerNormalizationOptions& options)
    : AffineNormalization(layer_setup(options), options, options.center && !options.rms_scaling,
                          options.scale || options.rms_scaling),
      axes_(sorted_axes(options.axis)),
      rms_scaling_(options.rms_scaling) {}

void LayerNormalization::build(const Shape& input_shape) { add_gamma_and_beta(select_axes(input_shape, axes_)); }

Tensor LayerNormalization::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Tensor x = at_least_float32(inputs);
  const auto [gamma, beta] =
      gamma_and_beta(x.dtype(), [&](const Tensor& values) { return along_axes(values, x.shape(), axes_); });
  const auto [mean, variance] = nn::moments(x, axes_, {.keepdims = true});
  return cast(rms_scaling_ ? x * rsqrt(variance + epsilon()) * gamma
                           : nn::batch_normalization(x, mean, variance, beta, gamma, epsilon()),
              compute_dtype());
}

GroupNormalization::GroupNormalization(const GroupNormalizationOptions& options)
    : AffineNormalization(layer_setup(options), options, options.center, options.scale),
      groups_(options.groups),
      axis_(options.axis) {
  if (groups_ != -1) require_positive(groups_, "GroupNormalization's groups");
}

void GroupNormalization::build(const Shape& input_shape) {
  const std::int64_t channels = input_shape[axis_];
  const std::int64_t groups = groups_ == -1 ? channels : groups_;
  if (input_shape.axis_index(axis_) == 0) throw InvalidArgumentError("expected an axis other than the batch");
  if (channels <= 0 || channels % groups != 0)
    throw InvalidArgumentError("expected a known number of channels that is a multiple of groups, ", groups_);
  grouped_ = {groups, channels / groups};
  add_gamma_and_beta({channels});
  set_input_spec(InputSpec{.ndim = input_shape.rank(), .axes = {{axis_, channels}}});
}

Tensor GroupNormalization::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const int axis = inputs.shape().axis_index(axis_);
  const Shape split_shape =
      inputs.shape()[slice(0, axis)].concatenate(grouped_).concatenate(inputs.shape()[slice(axis + 1, none)]);
  std::vector<Tensor> sizes(inputs.rank());
  for (int i = 0; i < inputs.rank(); ++i)
    sizes[i] = i == axis ? constant(grouped_[1], {int32}) : size_of_axis(inputs, i);
  sizes.insert(sizes.begin() + axis, constant(grouped_[0], {int32}));
  const Tensor x = tfcpp::reshape(at_least_float32(inputs), stack(sizes));
  x.set_shape(split_shape);

  const auto [gamma, beta] = gamma_and_beta(
      x.dtype(), [&](const Tensor& values) { return along_axes(values, split_shape, {axis, axis + 1}); });
  const auto [mean, variance] = nn::moments(x, other_axes(split_shape, {0, axis}), {.keepdims = true});
  const Tensor y =
      tfcpp::reshape(nn::batch_normalization(x, mean, variance, beta, gamma, epsilon()), all_sizes(inputs));
  y.set_shape(inputs.shape());
  return cast(y, compute_dtype());
}

RMSNormalization::RMSNormalization(const RMSNormalizationOptions& options)
    : Layer(layer_setup(options)),
      axes_(sorted_axes(options.axis)),
      epsilon_(require_non_negative(options.epsilon, "epsilon")) {}

void RMSNormalization::build(const Shape& input_shape) {
  scale_ = add_weight(select_axes(input_shape, axes_), {.initializer = "ones", .name = "scale"});
}

Tensor RMSNormalization::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Tensor x = at_least_float32(inputs);
  const Tensor unit = x * rsqrt(reduce_mean(square(x), {axes_, true}) + epsilon_);
  return cast(unit * cast(read(scale_.value()), x.dtype()), compute_dtype());
}

UnitNormalization::UnitNormalization(const UnitNormalizationOptions& options)
    : Layer(layer_setup(options)), axis_(options.axis) {
  support_masking();
}

Tensor UnitNormalization::call(const Tensor& inputs, const CallOptions& /*options*/) {
  constexpr double kSmallestSquare = 1e-24;
  return cast(l2_normalize(at_least_float32(inputs), {axis_, kSmallestSquare}), compute_dtype());
}

Handle<BatchNormalization> batch_normalization(const BatchNormalizationOptions& options) {
  return make<BatchNormalization>(options);
}
Handle<LayerNormalization> layer_normalization(const LayerNormalizationOptions& options) {
  return make<LayerNormalization>(options);
}
Handle<GroupNormalization> group_normalization(const GroupNormalizationOptions& options) {
  return make<GroupNormalization>(options);
}
Handle<RMSNormalization> rms_normalization(const RMSNormalizationOptions& options) {
  return make<RMSNormalization>(options);
}
Handle<UnitNormalization> unit_normalization(const UnitNormalizationOptions& options) {
  return make<UnitNormalization>(options);
}

}  // namespace layers

ClassList normalization_classes() {
  return {builtin<layers::batch_normalization>(), builtin<layers::layer_normalization>(),
          builtin<layers::group_normalization>(), builtin<layers::rms_normalization>(),
          builtin<layers::unit_normalization>()};
}

}  // namespace tfcpp::keras
