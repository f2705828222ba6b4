#include <numbers>

#include "ops/nn/window.h"
#include "tfcpp/ops/special_math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::nn {
namespace {

Tensor along_axis(Tensor (*on_last_axis)(const Tensor&, const NameOptions&), const Tensor& x,
                  const LastAxisOptions& options) {
  if (options.axis == -1 || (x.shape().has_rank() && x.shape().axis_index(options.axis) == x.rank() - 1))
    return on_last_axis(x, {options.name});
  return swap_axes(on_last_axis(swap_axes(x, options.axis, -1), {}), options.axis, -1, {.name = options.name});
}

}  // namespace

Tensor relu(const Tensor& features, const NameOptions& options) { return raw_ops::Relu(features, options); }
Tensor relu6(const Tensor& features, const NameOptions& options) { return raw_ops::Relu6(features, options); }
Tensor elu(const Tensor& features, const NameOptions& options) { return raw_ops::Elu(features, options); }
Tensor selu(const Tensor& features, const NameOptions& options) { return raw_ops::Selu(features, options); }
Tensor softsign(const Tensor& features, const NameOptions& options) { return raw_ops::Softsign(features, options); }

Tensor leaky_relu(const Tensor& features, const LeakyReluOptions& options) {
  return raw_ops::LeakyRelu(is_integer(features.dtype()) ? cast(features, float32) : features,
                            {options.alpha, options.name});
}

Tensor gelu(const Tensor& features, const GeluOptions& options) {
  using std::numbers::sqrt2;
  if (!is_floating(features.dtype()))
    throw InvalidArgumentError("gelu: expected floating-point numbers, got ", features.dtype());
  const Tensor halved = 0.5 * features;
  if (!options.approximate) return multiply(halved, erfc(-features * (1 / sqrt2)), {options.name});
  const Tensor inner = sqrt2 * std::numbers::inv_sqrtpi * (features + 0.044715 * pow(features, 3));
  return multiply(halved, 1 + tanh(inner), {options.name});
}

Tensor silu(const Tensor& features, const SiluOptions& options) {
  const DType dtype = features.dtype();
  return features * sigmoid(options.beta ? cast(options.beta->to_tensor(dtype), dtype) * features : features);
}
Tensor swish(const Tensor& features, const SiluOptions& options) { return silu(features, options); }

Tensor crelu(const Tensor& features, const LastAxisOptions& options) {
  return relu(concat({features, -features}, options.axis), {options.name});
}
Tensor softmax(const Tensor& logits, const LastAxisOptions& options) {
  return along_axis(raw_ops::Softmax, logits, options);
}
Tensor log_softmax(const Tensor& logits, const LastAxisOptions& options) {
  return along_axis(raw_ops::LogSoftmax, logits, options);
}

Tensor bias_add(const Tensor& value, const Tensor& bias, const FormatOptions& options) {
  return raw_ops::BiasAdd(value, bias, {has_channels_first(options.data_format) ? "NCHW" : "NHWC", options.name});
}

}  // namespace tfcpp::nn
