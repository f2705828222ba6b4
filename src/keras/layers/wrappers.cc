#include "tfcpp/keras/layers/wrappers.h"

#include <algorithm>

#include "keras/config/builtin.h"
#include "keras/layer/state.h"
#include "keras/recurrent/sequences.h"
#include "keras/support/checks.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace layers {

Wrapper::Wrapper(const Handle<Layer>& layer, const LayerOptions& options)
    : Wrapper(layer_setup(options, "layer", layer), layer) {}

Wrapper::Wrapper(const LayerSetup& setup, const Handle<Layer>& layer)
    : Layer(setup), layer_(register_layer("layer", layer)) {}

TimeDistributed::TimeDistributed(const Handle<Layer>& layer, const LayerOptions& options) : Wrapper(layer, options) {
  support_masking();
  set_input_spec(InputSpec{.min_ndim = 3});
}

/// Whether the layer uses a variable that gradients do not train: a moving average, or the position of its seeds.
bool TimeDistributed::trains_with_state(const TensorSpec& step) {
  const std::scoped_lock lock(mutex_);
  if (trains_with_state_) return *trains_with_state_;
  const Scope eager = init_scope();
  const auto body = [&](const std::vector<Tensor>& x) { return std::vector{layer()(x[0], {.training = true})}; };
  const ConcreteFunction traced(body, {step});
  forget_losses(*layer());
  const std::vector<Variable> weights = layer()->weights();
  const auto is_state = [&](const Tensor& captured) {
    return captured.dtype() == resource && std::ranges::none_of(weights, [&](const Variable& weight) {
             return weight.trainable() && weight.handle().id() == captured.id();
           });
  };
  return trains_with_state_.emplace(std::ranges::any_of(traced.captured_inputs(), is_state));
}

Tensor TimeDistributed::call(const Tensor& inputs, const CallOptions& options) {
  const Tensor mask = mask_of(inputs);
  check_steps(inputs, mask);
  const Shape& shape = inputs.shape();
  if (!options.training || shape[1] <= 1 ||
      !trains_with_state({with_leading(shape[0], trailing(shape, 2)), inputs.dtype()})) {
    const Tensor rows = merge_leading_axes(inputs);
    return split_leading_axis(layer()(mask.defined() ? with_mask(rows, merge_leading_axes(mask)) : rows), inputs);
  }
  std::vector<Tensor> steps = unstack(inputs, {.axis = 1});
  const std::vector<Tensor> masks = mask.defined() ? unstack(mask, {shape[1], 1}) : std::vector<Tensor>(steps.size());
  for (std::size_t t = 0; t < steps.size(); ++t) steps[t] = layer()(with_mask(steps[t], masks[t]));
  return stack(steps, {.axis = 1});
}

SpectralNormalization::SpectralNormalization(const Handle<Layer>& layer, const SpectralNormalizationOptions& options)
    : Wrapper(layer_setup(options, "layer", layer), layer),
      power_iterations_(require_positive(options.power_iterations, "power_iterations")) {}

void SpectralNormalization::build(const Shape& input_shape) {
  layer()->compute_output_spec(TensorSpec{input_shape, compute_dtype()});
  const std::vector<Variable> weights = layer()->own_weights();
  const auto kernel = std::ranges::find_if(weights, [](const Variable& weight) {
    const std::string path = weight_info(weight).path;
    const std::string name = path.substr(path.rfind('/') + 1);
    return name == "kernel" || name == "embeddings";
  });
  if (kernel == weights.end())
    throw InvalidArgumentError("expected layer '", layer()->name(), "' to have a weight 'kernel' or 'embeddings'");
  vector_u_ = add_weight({1, kernel->shape()[-1]}, {.initializer = initializers::truncated_normal({.stddev = 0.02}),
                                                    .dtype = kernel->dtype(),
                                                    .trainable = false,
                                                    .name = "vector_u"});
  LayerAccess::borrow_weight(*this, kernel_.emplace(*kernel));
}

Tensor SpectralNormalization::call(const Tensor& inputs, const CallOptions& options) {
  if (options.training) {
    const Variable& kernel = kernel_.value();
    const Variable& vector_u = vector_u_.value();
    const auto unit = [](const Tensor& x) { return math::l2_normalize(x, {.epsilon = 1e-14}); };
    const Tensor matrix = reshape(kernel, {-1, kernel.shape()[-1]});
    Tensor u = vector_u;
    Tensor image;
    for (int i = 0; i < power_iterations_; ++i) {
      image = matmul(unit(matmul(u, matrix, {.transpose_b = true})), matrix);
      u = unit(image);
    }
    // A kernel of zeros has no direction, and stays as it is.
    const Tensor largest = reduce_sum(image * u);
    vector_u.assign(where(largest > 0, u, vector_u));
    kernel.assign(kernel / where(largest > 0, largest, 1));
  }
  const Tensor outputs = layer()(inputs);
  return is_floating(inputs.dtype()) ? cast(outputs, inputs.dtype()) : outputs;
}

Handle<TimeDistributed> time_distributed(const Handle<Layer>& layer, const LayerOptions& options) {
  return make<TimeDistributed>(layer, options);
}
Handle<SpectralNormalization> spectral_normalization(const Handle<Layer>& layer,
                                                     const SpectralNormalizationOptions& options) {
  return make<SpectralNormalization>(layer, options);
}

}  // namespace layers

ClassList wrapper_classes() {
  return {builtin<layers::time_distributed>("layer"), builtin<layers::spectral_normalization>("layer")};
}

}  // namespace tfcpp::keras
