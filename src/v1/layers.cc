#include "tfcpp/v1/layers.h"

#include "keras/support/checks.h"
#include "tfcpp/keras/layers/reshaping.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/v1/variables.h"
#include "v1/layer_scope.h"
#include "v1/support.h"

namespace tfcpp::v1 {
namespace {

nn::DataFormat format_of(keras::ChannelOrder order) {
  return order == keras::ChannelOrder::channels_first ? nn::DataFormat::channels_first : nn::DataFormat::channels_last;
}

/// Makes the variables of `dense` or `conv2d`, and applies them around the `product`.
template <class Options, class Product>
Tensor apply_kernel(const char* kind, const Tensor& inputs, const Shape& shape, const Options& options,
                    nn::DataFormat format, Product product) {
  const Scope graph = in_graph_of(inputs);
  const Scope scope = layer_scope(options.name, kind, options.reuse);
  const Tensor sum =
      product(get_variable("kernel", {shape, inputs.dtype(), options.kernel_initializer, options.trainable}));
  if (!options.use_bias) return options.activation(sum);
  const Variable bias =
      get_variable("bias", {{shape[-1]}, inputs.dtype(), options.bias_initializer, options.trainable});
  return options.activation(nn::bias_add(sum, bias, {.data_format = format}));
}

}  // namespace

std::int64_t known_size(const Shape& shape, int axis, const std::string& layer) {
  if (shape.rank() >= 2 && axis < shape.rank() && axis >= -shape.rank() && shape[axis] >= 0) return shape[axis];
  throw InvalidArgumentError(layer, ": expected a batch of inputs whose axis ", axis, " has a known size, got ", shape);
}

namespace layers {

Tensor dense(const Tensor& inputs, std::int64_t units, const DenseOptions& options) {
  const Shape shape{known_size(inputs.shape(), -1, "dense"), keras::require_positive(units, "dense's units")};
  return apply_kernel("dense", inputs, shape, options, nn::DataFormat::channels_last,
                      [&](const Tensor& kernel) { return matmul(inputs, kernel); });
}

Tensor conv2d(const Tensor& inputs, std::int64_t filters, const Extents& kernel_size, const Conv2DOptions& options) {
  if (inputs.rank() != 4) throw InvalidArgumentError("conv2d: expected inputs with 4 axes, got ", inputs.shape());
  const nn::DataFormat format = format_of(options.data_format);
  const auto window = kernel_size.expand(2, "kernel_size");
  const Shape shape{window[0], window[1],
                    known_size(inputs.shape(), format == nn::DataFormat::channels_first ? 1 : -1, "conv2d"),
                    keras::require_positive(filters, "conv2d's filters")};
  return apply_kernel("conv2d", inputs, shape, options, format, [&](const Tensor& kernel) {
    return nn::convolution(inputs, kernel, {options.strides, options.padding, format, options.dilation_rate});
  });
}

Tensor max_pooling2d(const Tensor& inputs, const Extents& pool_size, const Extents& strides,
                     const MaxPooling2DOptions& options) {
  const Scope graph = in_graph_of(inputs);
  const Scope scope = layer_scope(options.name, "max_pooling2d", false);
  return nn::max_pool2d(inputs, pool_size, strides, options.padding, {.data_format = format_of(options.data_format)});
}

Tensor flatten(const Tensor& inputs, const FlattenOptions& options) {
  const Scope graph = in_graph_of(inputs);
  const Scope scope = layer_scope(options.name, "flatten", false);
  return keras::layers::Flatten({.data_format = options.data_format, .dtype = inputs.dtype(), .name = "flatten"})(
      inputs);
}

Tensor batch_normalization(const Tensor& inputs, const BatchNormalizationOptions& options) {
  const std::int64_t channels = known_size(inputs.shape(), options.axis, "batch_normalization");
  const Scope graph = in_graph_of(inputs);
  const Scope scope = layer_scope(options.name, "batch_normalization", options.reuse);
  const Tensor x = inputs.dtype() == float64 ? inputs : cast(inputs, float32);
  const auto variable = [&](const char* name, const Initializer& initializer, bool trainable) {
    return get_variable(name, {{channels}, x.dtype(), initializer, trainable});
  };
  const Tensor gamma =
      options.scale ? variable("gamma", options.gamma_initializer, options.trainable).value() : Tensor();
  const Tensor beta = options.center ? variable("beta", options.beta_initializer, options.trainable).value() : Tensor();
  const Variable moving_mean = variable("moving_mean", options.moving_mean_initializer, false);
  const Variable moving_variance = variable("moving_variance", options.moving_variance_initializer, false);

  const int axis = (options.axis + x.rank()) % x.rank();
  const bool is_last = axis == x.rank() - 1;
  std::vector<std::int64_t> others;
  for (int i = 0; i < x.rank(); ++i) {
    if (i != axis) others.push_back(i);
  }
  // Python gives such inputs to a fused op, which has a least epsilon and reports the unbiased variance.
  const bool is_fused = (x.rank() == 4 || x.rank() == 5) && (axis == 1 || is_last) && x.dtype() != float64;
  const auto of_batch = [&] {
    const auto [mean, variance] = nn::moments(x, others);
    if (!is_fused) return std::tuple(mean, variance, variance);
    const Tensor count = cast(size(x), float32) / channels;
    return std::tuple(mean, variance, variance * count / maximum(count - 1, 1));
  };
  const auto of_history = [&] {
    return std::tuple(moving_mean.value(), moving_variance.value(), moving_variance.value());
  };
  const Tensor training = options.training.to_tensor(bool_);
  const bool is_known = !training.is_symbolic();
  const bool may_train = !is_known || training.item<bool>();
  const auto [mean, variance, new_variance] =
      is_known ? (may_train ? of_batch() : of_history()) : cond(training, of_batch, of_history);

  const auto move_towards = [&](const Variable& moving, const Tensor& value) {
    const Tensor update = assign_sub(moving, (moving - value) * (1 - options.momentum), {"AssignMovingAvg"});
    if (update.is_symbolic()) add_to_collection(GraphKeys::UPDATE_OPS, update);
  };
  if (may_train && options.trainable) {
    move_towards(moving_mean, mean);
    move_towards(moving_variance, new_variance);
  }
  const auto aligned = [&](const Tensor& values) {
    return is_last || !values.defined() ? values : reshape(values, Shape(Dims(x.rank(), 1)).with_dim(axis, channels));
  };
  const double epsilon = is_fused ? std::max(options.epsilon, 1.001e-5) : options.epsilon;
  return cast(nn::batch_normalization(x, aligned(mean), aligned(variance), aligned(beta), aligned(gamma), epsilon),
              inputs.dtype());
}

GraphElements get_update_ops(const CollectionOptions& options) {
  GraphElements updates;
  for (const CollectionItem& item : get_collection(GraphKeys::UPDATE_OPS, options)) {
    if (const auto* tensor = std::get_if<Tensor>(&item)) updates.emplace_back(*tensor);
    if (const auto* operation = std::get_if<Operation>(&item)) updates.emplace_back(*operation);
  }
  return updates;
}

}  // namespace layers
}  // namespace tfcpp::v1
