#include "tfcpp/ops/random.h"

#include "ops/arguments.h"
#include "ops/random_streams.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::random {
namespace {

Tensor philox() { return index_scalar(1); }

KeyCounter position_of(const Operand& seed) {
  const auto [key, counter] = raw_ops::StatelessRandomGetKeyCounter(seed.to_tensor());
  return {key, counter};
}

template <class Options>
Tensor draw_uniform(const Sizes& shape, const KeyCounter& at, const Options& options) {
  if (is_integer(options.dtype) && !options.maxval)
    throw InvalidArgumentError("uniform: dtype ", options.dtype, " needs a maxval");
  const Tensor low = options.minval.to_tensor(options.dtype);
  const Tensor high = options.maxval.value_or(1).to_tensor(options.dtype);
  if (is_integer(options.dtype))
    return raw_ops::StatelessRandomUniformIntV2(shape.tensor(), at.key, at.counter, philox(), low, high,
                                                {options.name});
  const Tensor unit =
      raw_ops::StatelessRandomUniformV2(shape.tensor(), at.key, at.counter, philox(), {.dtype = options.dtype});
  return add(unit * (high - low), low, {options.name});
}

template <class RawOptions, class Options>
Tensor draw_normal(Tensor (*op)(const Tensor&, const Tensor&, const Tensor&, const Tensor&, const RawOptions&),
                   const Sizes& shape, const KeyCounter& at, const Options& options) {
  return add(op(shape.tensor(), at.key, at.counter, philox(), {.dtype = options.dtype}) * options.stddev, options.mean,
             {options.name});
}

}  // namespace

Tensor uniform(const Sizes& shape, const UniformOptions& options) {
  return draw_uniform(shape, next_position("uniform", options.dtype, shape, options.seed), options);
}

Tensor normal(const Sizes& shape, const NormalOptions& options) {
  return draw_normal(raw_ops::StatelessRandomNormalV2, shape,
                     next_position("normal", options.dtype, shape, options.seed), options);
}

Tensor truncated_normal(const Sizes& shape, const NormalOptions& options) {
  return draw_normal(raw_ops::StatelessTruncatedNormalV2, shape,
                     next_position("truncated", options.dtype, shape, options.seed), options);
}

Tensor stateless_uniform(const Sizes& shape, const Operand& seed, const StatelessUniformOptions& options) {
  return draw_uniform(shape, position_of(seed), options);
}

Tensor stateless_normal(const Sizes& shape, const Operand& seed, const StatelessNormalOptions& options) {
  return draw_normal(raw_ops::StatelessRandomNormalV2, shape, position_of(seed), options);
}

Tensor stateless_truncated_normal(const Sizes& shape, const Operand& seed, const StatelessNormalOptions& options) {
  return draw_normal(raw_ops::StatelessTruncatedNormalV2, shape, position_of(seed), options);
}

}  // namespace tfcpp::random
