// Activations, dropout, normalisation and embeddings.
#include <numbers>
#include <numeric>

#include "ops/nn/window.h"
#include "ops/random_streams.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/ops/segment.h"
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

void check_floating(const Tensor& x, const char* function) {
  if (!is_floating(x.dtype()))
    throw InvalidArgumentError(function, ": expected floating-point numbers, got ", x.dtype());
}

Sizes mask_shape(const Tensor& x, const std::optional<Sizes>& noise_shape) {
  check_floating(x, "dropout");
  if (!noise_shape) return sizes_of(x);
  const auto given = static_ints(noise_shape->tensor());
  if (!given || std::ssize(*given) != x.rank()) return *noise_shape;
  Lengths lengths(given->begin(), given->end());
  for (int axis = 0; axis < x.rank(); ++axis) {
    if ((*given)[axis] == -1) lengths[axis] = length_of(x, axis);
  }
  return pack_lengths(lengths);
}

void check_rate(double rate) {
  if (!(rate >= 0 && rate < 1)) throw InvalidArgumentError("dropout: expected a rate from 0 to below 1, got ", rate);
}

Tensor drop(const Tensor& scaled, const Tensor& noise, const Operand& rate, const std::string& name) {
  Tensor result = where(noise >= rate, scaled, 0, {name});
  result.set_shape(scaled.shape());
  return result;
}

/// The statistics of float16 are summed in float32.
Tensor widened(const Tensor& x) { return x.dtype() == float16 ? cast(x, float32) : x; }

Moments finish(const Moments& kept, DType dtype, const Axes& axes, const MomentsOptions& options) {
  const bool as_they_are = options.keepdims || (axes.given() && axes.list().empty());
  const auto one = [&](const Tensor& moment, const char* suffix) {
    return named(cast(as_they_are ? moment : squeeze(moment, {.axis = axes}), dtype),
                 options.name.empty() ? "" : options.name + suffix);
  };
  return {one(kept.mean, "/mean"), one(kept.variance, "/variance")};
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
  check_floating(features, "gelu");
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

Tensor dropout(const Tensor& x, double rate, const DropoutOptions& options) {
  check_rate(rate);
  if (rate == 0) {
    random::stateful_seeds(options.seed);  // So that the rate does not change what later ops draw.
    return identity(x, {options.name});
  }
  const Tensor noise = random::uniform(mask_shape(x, options.noise_shape), {.dtype = x.dtype(), .seed = options.seed});
  return drop(x * (1 / (1 - rate)), noise, rate, options.name);
}

Tensor dropout(const Tensor& x, const Tensor& rate, const DropoutOptions& options) {
  rate.shape().assert_has_rank(0);
  if (!rate.is_symbolic()) {
    const Scope now = eager_unless(false);
    check_rate(cast(rate, float64).item<double>());
  }
  const Tensor noise = random::uniform(mask_shape(x, options.noise_shape), {.dtype = x.dtype(), .seed = options.seed});
  return drop(x / (1 - rate), noise, rate, options.name);
}

Tensor stateless_dropout(const Tensor& x, double rate, const Operand& seed, const StatelessDropoutOptions& options) {
  check_rate(rate);
  const Tensor noise = random::stateless_uniform(mask_shape(x, options.noise_shape), seed, {.dtype = x.dtype()});
  return drop(x * (1 / (1 - rate)), noise, rate, options.name);
}

Moments moments(const Tensor& x, const Axes& axes, const MomentsOptions& options) {
  const Tensor y = widened(x);
  const Tensor mean = reduce_mean(y, {axes, true});
  return finish({mean, reduce_mean(squared_difference(y, stop_gradient(mean)), {axes, true})}, x.dtype(), axes,
                options);
}

Moments weighted_moments(const Tensor& x, const Axes& axes, const Tensor& frequency_weights,
                         const MomentsOptions& options) {
  const Tensor y = widened(x);
  const Tensor weights = cast(frequency_weights, y.dtype());
  const Tensor total = reduce_sum(weights + zeros_like(y), {axes, true});
  const auto average = [&](const Tensor& values) {
    return divide_no_nan(reduce_sum(weights * values, {axes, true}), total);
  };
  const Tensor mean = average(y);
  return finish({mean, average(squared_difference(y, mean))}, x.dtype(), axes, options);
}

Tensor batch_normalization(const Tensor& x, const Tensor& mean, const Tensor& variance, const Tensor& offset,
                           const Tensor& scale, const Operand& variance_epsilon, const NameOptions& options) {
  Tensor factor = rsqrt(variance + variance_epsilon);
  if (scale.defined()) factor *= scale;
  const Tensor shift = offset.defined() ? offset - mean * factor : -mean * factor;
  return add(x * cast(factor, x.dtype()), cast(shift, x.dtype()), options);
}

Tensor local_response_normalization(const Tensor& input, const LrnOptions& options) {
  return raw_ops::LRN(input, {options.depth_radius, options.bias, options.alpha, options.beta, options.name});
}

Tensor embedding_lookup(const Tensor& params, const Operand& ids, const EmbeddingOptions& options) {
  if (!options.max_norm) return gather(params, ids, {.name = options.name});
  std::vector<std::int64_t> axes(known_rank(params, "embedding_lookup", 1) - 1);
  std::iota(axes.begin(), axes.end(), -std::ssize(axes));
  return clip_by_norm(gather(params, ids), *options.max_norm, {axes, options.name});
}

Tensor embedding_lookup_sparse(const Tensor& params, const SparseTensor& sp_ids,
                               const std::optional<SparseTensor>& sp_weights, const SparseEmbeddingOptions& options) {
  const Tensor rows = sp_ids.indices()(all, 0);
  const Tensor found = embedding_lookup(params, sp_ids.values(), {options.max_norm});
  const DType dtype = size_of(params.dtype()) < 4 ? float32 : params.dtype();
  if (sp_weights && !sp_weights->values().shape().is_compatible_with(rows.shape()))
    throw InvalidArgumentError("embedding_lookup_sparse: expected a weight for each id, got ",
                               sp_weights->values().shape());
  Tensor weights = sp_weights ? cast(sp_weights->values(), dtype) : ones_like(rows, {.dtype = dtype});
  for (int axis = 1; axis < known_rank(params, "embedding_lookup_sparse"); ++axis) weights = expand_dims(weights, 1);

  Tensor combined = segment_sum(cast(found, dtype) * weights, rows);
  if (options.combiner == CombinerSet::mean) combined = divide_no_nan(combined, segment_sum(weights, rows));
  if (options.combiner == CombinerSet::sqrtn)
    combined = divide_no_nan(combined, sqrt(segment_sum(square(weights), rows)));
  return named(cast(combined, params.dtype()), options.name);
}

}  // namespace tfcpp::nn
