// Activations, losses, normalisation and quantisation.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

constexpr double kSeluScale = 1.0507009873554805;
constexpr double kSeluAlpha = 1.6732632423543772;

Tensor exponential_unit_curvature(S s) { return where(s.in(1) < 0, s.grad() * s.in(0), 0); }

Tensor row_sum(const Tensor& x) { return reduce_sum(x, {.axis = -1, .keepdims = true}); }
Tensor softmax_gradient(const Tensor& gradient, const Tensor& softmax) {
  return (gradient - row_sum(gradient * softmax)) * softmax;
}

/// The op's second output is the loss's gradient, which a second derivative goes through.
Tensor cross_entropy_gradient(S s) {
  const Tensor through_loss = expand_dims(s.grad(0), -1) * s.out(1);
  return s.has_grad(1) ? through_loss + softmax_gradient(s.grad(1), raw::Softmax(s.in(0))) : through_loss;
}

Tensor label_gradient(S s) {
  const Tensor through_loss = expand_dims(s.grad(0), -1) * -raw::LogSoftmax(s.in(0));
  return s.has_grad(1) ? through_loss - s.grad(1) : through_loss;
}

Tensor ctc_gradient(S s) {
  if (s.has_grad(1)) throw UnimplementedError("Op ", s.type(), " has no second derivative");
  return expand_dims(s.grad(), -1) * s.out(1);
}

Tensor bias_gradient(S s) { return sibling(s, "BiasAddGrad", {s.grad()}); }

/// The gradients of a batch normalisation's input, scale, offset, mean and variance.
std::vector<Tensor> batch_norm_gradients(S s, const Tensor& arriving, const Tensor& input, const Tensor& scale) {
  const auto& format = s.attr<std::string>("data_format");
  Ints axes;
  Ints channel_sizes;
  for (const char axis : format) {
    if (axis != 'C') axes.push_back(std::ssize(channel_sizes));
    channel_sizes.push_back(axis == 'C' ? -1 : 1);
  }
  const auto by_channel = [&](const Tensor& vector) { return reshape(vector, channel_sizes); };
  const auto mean = [&](const Tensor& x) { return reduce_mean(x, {.axis = axes, .keepdims = true}); };
  const auto sum = [&](const Tensor& x) { return reduce_sum(x, {.axis = axes}); };

  const bool training = s.attr<bool>("is_training");
  const Tensor gradient = cast(arriving, scale.dtype());
  const Tensor x = cast(input, scale.dtype());
  const Tensor centred = x - (training ? mean(x) : by_channel(s.in(3)));
  const Tensor inverse = rsqrt((training ? mean(square(centred)) : by_channel(s.in(4))) + s.attr<float>("epsilon"));
  const Tensor normal = centred * inverse;
  const Tensor gain = by_channel(scale) * inverse;
  const Tensor weighted = gradient * normal;
  const Tensor of_x = gain * (training ? gradient - mean(gradient) - normal * mean(weighted) : gradient);
  std::vector gradients{cast(of_x, input.dtype()), sum(weighted), sum(gradient)};
  if (!training) {
    gradients.push_back(-gradients[2] * reshape(gain, {-1}));
    gradients.push_back(-0.5 * gradients[1] * reshape(gain * inverse, {-1}));
  }
  return gradients;
}

std::vector<Tensor> batch_norm_rule(S s) {
  if (s.has_grad(1) || s.has_grad(2)) {
    throw UnimplementedError("Op ", s.type(),
                             " has no gradient through the statistics that it returns. Use tf::stop_gradient on them");
  }
  return batch_norm_gradients(s, s.grad(), s.in(0), s.in(1));
}

std::vector<Tensor> batch_norm_gradient_op(S s) {
  std::vector<Tensor> outputs = batch_norm_gradients(s, s.in(0), s.in(1), s.in(2));
  outputs.resize(3);
  return outputs;
}

/// Each output is the mean of its block of inputs.
Tensor isotonic_gradient(S s) {
  const Tensor last = rank(s.in(0)) - 1;
  const Tensor& blocks = s.out(1);
  const auto block_sums = [&](const Tensor& x) { return ungather(x, s.in(0), blocks, last, last); };
  const Tensor rows = joined({-1, dim(s.in(0), -1)});
  const Tensor means = reshape(divide_no_nan(block_sums(s.grad()), block_sums(ones_like(s.grad()))), rows);
  return shaped_like(raw::GatherV2(means, reshape(blocks, rows), index_scalar(1), {.batch_dims = 1}), s.in(0));
}

/// For an op whose gradient op takes the gradient and then the op's own inputs.
std::vector<Tensor> by_gradient_op(S s) {
  std::vector<Tensor> inputs{s.grad()};
  inputs.insert(inputs.end(), s.op.inputs.begin(), s.op.inputs.end());
  return siblings(s, s.type() + (s.type().starts_with("Fake") ? "Gradient" : "Grad"), inputs);
}

}  // namespace

Rules nn_rules() {
  const Rule batch_norm = jointly(batch_norm_rule);
  const Rule batch_norm_gradient = composed<batch_norm_gradient_op>();
  // clang-format off
  return {
      {"Relu", {{[](S s) { return raw::ReluGrad(s.grad(), s.out()); }}}},
      {"Relu6", {{[](S s) { return raw::Relu6Grad(s.grad(), s.out()); }}}},
      {"LeakyRelu", {{[](S s) { return where(s.in(0) > 0, s.grad(), s.grad() * s.attr<float>("alpha")); }}}},
      {"Elu", {{[](S s) { return where(s.out() < 0, s.grad() * (s.out() + 1), s.grad()); }}}},
      {"Selu", {{[](S s) { return s.grad() * where(s.out() < 0, s.out() + kSeluScale * kSeluAlpha, kSeluScale); }}}},
      {"Softplus", {{[](S s) { return s.grad() * sigmoid(s.in(0)); }}}},
      {"Softsign", {{[](S s) { return s.grad() / square(1 + abs(s.in(0))); }}}},
      {"ReluGrad", {{likewise}}},
      {"Relu6Grad", {{likewise}}},
      {"LeakyReluGrad", {{likewise}}},
      {"EluGrad", {{likewise, exponential_unit_curvature}}},
      {"SeluGrad", {{likewise, exponential_unit_curvature}}},
      {"SoftplusGrad", {{likewise, [](S s) { return s.grad() * s.out() * sigmoid(-s.in(1)); }}}},

      {"BiasAdd", {{same, bias_gradient}}},
      {"BiasAddV1", {{same, bias_gradient}}},
      {"BiasAddGrad", {{[](S s) { return sibling(s, "BiasAdd", {zeros_like(s.in(0)), s.grad()}); }}}},

      {"Softmax", {{[](S s) { return softmax_gradient(s.grad(), s.out()); }}}},
      {"LogSoftmax", {{[](S s) { return s.grad() - row_sum(s.grad()) * exp(s.out()); }}}},
      {"SoftmaxCrossEntropyWithLogits", broadcasting({cross_entropy_gradient, label_gradient})},
      {"SparseSoftmaxCrossEntropyWithLogits", {{cross_entropy_gradient}}},
      {"CTCLoss", {{ctc_gradient}}},
      {"CTCLossV2", {{ctc_gradient}}},
      {"IsotonicRegression", {{isotonic_gradient}}},

      {"FusedBatchNorm", batch_norm}, {"FusedBatchNormV2", batch_norm}, {"FusedBatchNormV3", batch_norm},
      {"FusedBatchNormGrad", batch_norm_gradient},
      {"FusedBatchNormGradV2", batch_norm_gradient},
      {"FusedBatchNormGradV3", batch_norm_gradient},
      {"LRN", {{[](S s) { return sibling(s, "LRNGrad", {s.grad(), s.in(0), s.out()}); }}}},

      // Rounding is treated as if it were not there.
      {"FakeQuantWithMinMaxArgs", jointly(by_gradient_op)},
      {"FakeQuantWithMinMaxVars", jointly(by_gradient_op)},
      {"FakeQuantWithMinMaxVarsPerChannel", jointly(by_gradient_op)},
      {"QuantizeAndDequantize", {{same}}},
      {"QuantizeAndDequantizeV2", {{same}}},
      {"QuantizeAndDequantizeV3", {{same}}},
      {"QuantizeAndDequantizeV4", jointly(by_gradient_op)},
      {"QuantizeAndDequantizeV4Grad", {{likewise}}},
  };
  // clang-format on
}

}  // namespace tfcpp::autodiff
