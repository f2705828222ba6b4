#include "ops/lengths.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::nn {
namespace {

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

}  // namespace tfcpp::nn
