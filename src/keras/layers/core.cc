#include "tfcpp/keras/layers/core.h"

#include <algorithm>

#include "keras/config/builtin.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::keras::layers {

Activation::Activation(ActivationFunction function, const LayerOptions& options)
    : Layer(layer_setup(options, "activation", function)), function_(std::move(function)) {
  support_masking();
}

Tensor Activation::call(const Tensor& inputs, const CallOptions& /*options*/) { return function_(inputs); }

Dropout::Dropout(double rate, const DropoutOptions& options)
    : Layer(layer_setup(options, "rate", rate)), rate_(require_fraction(rate, "Dropout's rate")) {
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

Rescaling::Rescaling(double scale, const RescalingOptions& options)
    : Layer(layer_setup(options, "scale", scale)), scale_(scale), offset_(options.offset) {}

Tensor Rescaling::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Tensor scaled = cast(inputs, float32) * scale_;
  return offset_ == 0 ? scaled : scaled + offset_;
}

Tensors Add::call_list(const Tensors& inputs, const CallOptions& /*options*/) {
  if (inputs.empty()) throw InvalidArgumentError("expected a list of tensors, got an empty one");
  const int rank = std::ranges::max(inputs, {}, &Tensor::rank).rank();
  Tensor sum;
  for (Tensor term : inputs) {
    for (int axes = term.rank(); axes < rank; ++axes) term = expand_dims(term, 1);
    sum = sum.defined() ? sum + term : term;
  }
  return sum;
}

Handle<Activation> activation(const ActivationFunction& function, const LayerOptions& options) {
  return make<Activation>(function, options);
}
Handle<Dropout> dropout(double rate, const DropoutOptions& options) { return make<Dropout>(rate, options); }
Handle<Flatten> flatten(const LayerOptions& options) { return make<Flatten>(options); }
Handle<Rescaling> rescaling(double scale, const RescalingOptions& options) { return make<Rescaling>(scale, options); }
Handle<Add> add(const LayerOptions& options) { return make<Add>(options); }

}  // namespace tfcpp::keras::layers
