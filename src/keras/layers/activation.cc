#include "tfcpp/keras/layers/activation.h"

#include "keras/config/builtin.h"
#include "keras/support/axes.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/statistics.h"

namespace tfcpp::keras {
namespace layers {
namespace {

template <class Options>
ActivationFunction with_options(Tensor (*function)(const Tensor&, const Options&), const Options& options) {
  return [function, options](const Tensor& x) { return function(x, options); };
}

}  // namespace

Activation::Activation(const ActivationFunction& function, const LayerOptions& options)
    : Activation(layer_setup(options, "activation", function), function) {}

Activation::Activation(const LayerSetup& setup, ActivationFunction function)
    : Layer(setup), function_(std::move(function)) {
  support_masking();
  if (const auto& layer = function_.layer()) register_layer("activation", *layer);
}

Tensor Activation::call(const Tensor& inputs, const CallOptions& /*options*/) { return function_(inputs); }

ELU::ELU(const ELUOptions& options)
    : Activation(layer_setup(options), with_options(activations::elu, {options.alpha})) {}

LeakyReLU::LeakyReLU(const LeakyReLUOptions& options)
    : Activation(layer_setup(options), with_options(activations::leaky_relu, {options.negative_slope})) {
  require_non_negative(options.negative_slope, "LeakyReLU's negative_slope");
}

ReLU::ReLU(const ReLUOptions& options)
    : Activation(layer_setup(options),
                 with_options(activations::relu, {options.negative_slope, options.max_value, options.threshold})) {
  require_non_negative(options.max_value.value_or(0), "ReLU's max_value");
  require_non_negative(options.negative_slope, "ReLU's negative_slope");
  require_non_negative(options.threshold, "ReLU's threshold");
}

PReLU::PReLU(const PReLUOptions& options)
    : Layer(layer_setup(options)),
      alpha_options_{.initializer = options.alpha_initializer.resolve(),
                     .regularizer = options.alpha_regularizer,
                     .constraint = options.alpha_constraint,
                     .name = "alpha"},
      shared_axes_(options.shared_axes) {
  support_masking();
}

void PReLU::build(const Shape& input_shape) {
  Shape sizes = input_shape;
  InputSpec spec{.shape = input_shape.with_dim(0, -1), .ndim = rank_of(input_shape)};
  for (const std::int64_t axis : shared_axes_.list()) {
    sizes = sizes.with_dim(require_positive(axis, "each of shared_axes"), 1);
    spec.shape = spec.shape.with_dim(axis, -1);
  }
  alpha_ = add_weight(sizes[slice(1, none)], alpha_options_);
  set_input_spec(spec);
}

Tensor PReLU::call(const Tensor& inputs, const CallOptions& /*options*/) {
  return activations::relu(inputs) - read(alpha_.value()) * activations::relu(-inputs);
}

Softmax::Softmax(const SoftmaxOptions& options) : Layer(layer_setup(options)), axis_(options.axis) {
  support_masking();
}

Tensor Softmax::normalize(const Tensor& logits) const {
  if (axis_.list().size() == 1) return activations::softmax(logits, {static_cast<int>(axis_.list()[0])});
  return exp(logits - reduce_logsumexp(logits, {axis_, true}));
}

Tensor Softmax::call(const Tensor& inputs, const CallOptions& /*options*/) {
  Tensor mask = mask_of(inputs);
  if (!mask.defined()) return normalize(inputs);
  if (!broadcast_static_shape(mask.shape(), inputs.shape()).is_compatible_with(inputs.shape()))
    throw InvalidArgumentError("expected a mask that broadcasts to the inputs, got shape ", mask.shape());
  if (mask.dtype() != dtype_of<bool>) mask = cast(mask, float32) > 0.5;
  const double very_negative = inputs.dtype() == float16 ? -3e4 : -1e9;
  return where(mask, normalize(where(mask, inputs, very_negative)), 0);
}

Handle<Activation> activation(const ActivationFunction& function, const LayerOptions& options) {
  return make<Activation>(function, options);
}
Handle<ELU> elu(const ELUOptions& options) { return make<ELU>(options); }
Handle<LeakyReLU> leaky_relu(const LeakyReLUOptions& options) { return make<LeakyReLU>(options); }
Handle<ReLU> relu(const ReLUOptions& options) { return make<ReLU>(options); }
Handle<PReLU> prelu(const PReLUOptions& options) { return make<PReLU>(options); }
Handle<Softmax> softmax(const SoftmaxOptions& options) { return make<Softmax>(options); }

}  // namespace layers

ClassList activation_layer_classes() {
  return {builtin<layers::activation>("activation"),
          builtin<layers::elu>(),
          builtin<layers::leaky_relu>(),
          builtin<layers::relu>(),
          builtin<layers::prelu>(),
          builtin<layers::softmax>()};
}

}  // namespace tfcpp::keras
