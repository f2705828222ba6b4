#include "tfcpp/keras/loss.h"

#include "keras/losses/weighting.h"
#include "keras/support/naming.h"
#include "keras/support/tensors.h"
#include "tfcpp/keras/settings.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

using losses::Reduction;

/// The mask of what neither hides. Either may be undefined.
Tensor joint_mask(const Tensor& a, const Tensor& b) {
  if (a.defined() && b.defined()) return logical_and(a, b);
  return a.defined() ? a : b;
}

Tensor reduced(const Tensor& losses, const Tensor& sample_weight, const Tensor& mask, Reduction reduction) {
  const DType dtype = losses.dtype();
  const bool per_element = reduction == Reduction::sum_over_batch_size || reduction == Reduction::mean;
  Tensor weights = masked_weights(sample_weight, mask, dtype);
  Tensor values = losses;
  if (weights.defined()) {
    // Hidden samples leave the divisor too.
    if (mask.defined() && per_element)
      weights = weights * divide_no_nan(element_count(mask, dtype), reduce_sum(cast(mask, dtype)));
    std::tie(values, weights) = match_ranks(values, weights);
    values = values * weights;
  }
  if (reduction == Reduction::none || values.rank() == 0) return values;
  if (reduction == Reduction::sum || values.shape().num_elements() == 0) return reduce_sum(values);
  if (per_element || !weights.defined()) return reduce_mean(values);
  return divide_no_nan(reduce_sum(values), reduce_sum(weights));
}

}  // namespace

Tensor masked_weights(const Tensor& sample_weight, const Tensor& mask, DType dtype) {
  if (!mask.defined()) return sample_weight.defined() ? cast(sample_weight, dtype) : Tensor();
  if (!sample_weight.defined()) return cast(mask, dtype);
  const auto [weights, shown] = match_ranks(cast(sample_weight, dtype), cast(mask, dtype));
  return weights * shown;
}

Tensor element_count(const Tensor& x, DType dtype) {
  if (!x.shape().is_fully_defined()) return cast(size(x), dtype);
  return constant(static_cast<double>(x.shape().num_elements()), {.dtype = dtype});
}

Arguments unsavable_function() {
  return []() -> Config {
    throw UnimplementedError("a C++ function cannot be saved. Derive a class, and call keras::register_class");
  };
}

Loss::Loss(LossOptions options, Arguments arguments)
    : Configurable(std::move(arguments)), options_(std::move(options)) {
  if (options_.dtype == invalid) options_.dtype = backend::floatx();
  if (!is_floating(options_.dtype))
    throw InvalidArgumentError("Expected a loss to have a floating dtype, got ", options_.dtype);
}

std::string Loss::name() const { return options_.name.empty() ? to_snake_case(class_name()) : options_.name; }

Config Loss::get_config() const {
  Config config = Configurable::get_config();
  config.set("name", name());
  config.set("reduction", reduction().name());
  config.take("dtype");
  if (dtype() != backend::floatx()) config.set("dtype", std::string(dtype_name(dtype())));
  return config;
}

Tensor Loss::operator()(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) const {
  const Tensor losses = call(takes_any_labels() ? y_true : cast(y_true, dtype()), cast(y_pred, dtype()));
  const Tensor mask = joint_mask(mask_of(y_pred), mask_of(losses));
  return reduced(cast(losses, dtype()), sample_weight, mask, reduction());
}

namespace losses {

LossFunctionWrapper::LossFunctionWrapper(SampleFunction fn, const LossOptions& options)
    : LossFunctionWrapper(std::move(fn), options, unsavable_function()) {}

LossFunctionWrapper::LossFunctionWrapper(SampleFunction fn, const LossOptions& options, Arguments arguments)
    : Loss(options, std::move(arguments)), fn_(std::move(fn)) {
  if (!fn_) throw InvalidArgumentError("LossFunctionWrapper: expected a function, got an empty one");
}

Tensor LossFunctionWrapper::call(const Tensor& y_true, const Tensor& y_pred) const {
  const auto [labels, predictions] = match_ranks(y_true, y_pred);
  return fn_(labels, predictions);
}

Handle<LossFunctionWrapper> loss_function_wrapper(const SampleFunction& fn, const LossOptions& options) {
  return make<LossFunctionWrapper>(fn, options);
}

}  // namespace losses
}  // namespace tfcpp::keras
