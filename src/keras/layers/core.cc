#include "tfcpp/keras/layers/core.h"

#include <algorithm>

#include "keras/support/checks.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::keras::layers {
namespace {

void require_batch(const Shape& shape) {
  if (shape.rank() >= 2) return;
  throw InvalidArgumentError("expected a batch axis and at least one more, got rank ", shape.rank(),
                             ". For a single sample, add the batch axis with tf::expand_dims");
}

}  // namespace

void KernelLayer::build_kernel(std::vector<std::int64_t> window, const Shape& input_shape, std::int64_t outputs) {
  window.insert(window.end(), {input_shape[-1], outputs});
  kernel_ = add_weight(window, {.initializer = kernel_initializer_, .name = "kernel"});
  if (use_bias_) bias_ = add_weight({outputs}, {.initializer = bias_initializer_, .name = "bias"});
}

Tensor KernelLayer::call(const Tensor& inputs, const CallOptions& /*options*/) {
  if (!kernel_) throw FailedPreconditionError("it has no kernel. Call `build_kernel` from `build`");
  require_batch(inputs.shape());
  if (const std::int64_t built_for = kernel_->shape()[-2]; inputs.shape()[-1] != built_for && inputs.shape()[-1] >= 0) {
    throw InvalidArgumentError("expected a last axis of size ", built_for, ", as it was built for, got ",
                               inputs.shape()[-1]);
  }
  const Tensor product = apply_kernel(cast(inputs, float32), *kernel_);
  return activation_(bias_ ? nn::bias_add(product, *bias_) : product);
}

Dense::Dense(std::int64_t units, const DenseOptions& options)
    : KernelLayer(options), units_(require_positive(units, "Dense's units")) {}

void Dense::build(const Shape& input_shape) {
  require_batch(input_shape);
  build_kernel({}, input_shape, units_);
}

Tensor Dense::apply_kernel(const Tensor& inputs, const Tensor& kernel) const { return matmul(inputs, kernel); }

Tensor Activation::call(const Tensor& inputs, const CallOptions& /*options*/) { return function_(inputs); }

Dropout::Dropout(double rate, const DropoutOptions& options)
    : Layer({.name = options.name}), rate_(require_fraction(rate, "Dropout's rate")) {
  if (rate > 0) seeds_.emplace(options.seed);
}

Tensor Dropout::call(const Tensor& inputs, const CallOptions& options) {
  if (!options.training || !seeds_) return inputs;
  if (rate_ == 1) return zeros_like(inputs);
  const Sizes sizes = inputs.shape().is_fully_defined() ? Sizes(inputs.shape()) : Sizes(shape(inputs));
  const Tensor kept = random::stateless_uniform(sizes, seeds_->next()) >= rate_;
  return where(kept, cast(inputs, float32) * (1 / (1 - rate_)), 0);
}

Tensor Flatten::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const std::int64_t width = inputs.shape().with_dim(0, 1).num_elements();
  if (width > 0) return reshape(inputs, {-1, width});
  return reshape(inputs, stack({shape(inputs)[0], reduce_prod(shape(inputs)[slice(1, none)])}));
}

Tensor Rescaling::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Tensor scaled = cast(inputs, float32) * scale_;
  return offset_ == 0 ? scaled : scaled + offset_;
}

Tensor Add::call_list(const std::vector<Tensor>& inputs, const CallOptions& /*options*/) {
  if (inputs.empty()) throw InvalidArgumentError("expected a list of tensors, got an empty one");
  const int rank = std::ranges::max(inputs, {}, &Tensor::rank).rank();
  Tensor sum;
  for (Tensor term : inputs) {
    for (int axes = term.rank(); axes < rank; ++axes) term = expand_dims(term, 1);
    sum = sum.defined() ? sum + term : term;
  }
  return sum;
}

Handle<Dense> dense(std::int64_t units, const DenseOptions& options) { return make<Dense>(units, options); }
Handle<Activation> activation(const ActivationFunction& function, const LayerOptions& options) {
  return make<Activation>(function, options);
}
Handle<Dropout> dropout(double rate, const DropoutOptions& options) { return make<Dropout>(rate, options); }
Handle<Flatten> flatten(const LayerOptions& options) { return make<Flatten>(options); }
Handle<Rescaling> rescaling(double scale, const RescalingOptions& options) { return make<Rescaling>(scale, options); }
Handle<Add> add(const LayerOptions& options) { return make<Add>(options); }

}  // namespace tfcpp::keras::layers
