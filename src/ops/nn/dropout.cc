#include "core/thread_state.h"
#include "ops/lengths.h"
#include "ops/random_streams.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::nn {
namespace {

Sizes mask_shape(const Tensor& x, const std::optional<Sizes>& noise_shape) {
  if (!is_floating(x.dtype())) throw InvalidArgumentError("dropout: expected floating-point numbers, got ", x.dtype());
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

}  // namespace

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
    const Scope now = eager_scope();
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

}  // namespace tfcpp::nn
