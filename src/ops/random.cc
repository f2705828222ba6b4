#include "tfcpp/ops/random.h"

#include <variant>

#include "ops/arguments.h"
#include "ops/random_streams.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::random {
namespace {

/// Where numbers come from: a position for a stateless op, or the seeds of a stateful one.
using Source = std::variant<KeyCounter, Seeds>;

struct Distribution {
  const char* stateless_op;
  const char* stateful_op;
};
constexpr Distribution kUniform{"StatelessRandomUniformV2", "RandomUniform"};
constexpr Distribution kIntegers{"StatelessRandomUniformIntV2", "RandomUniformInt"};
constexpr Distribution kNormal{"StatelessRandomNormalV2", "RandomStandardNormal"};
constexpr Distribution kTruncated{"StatelessTruncatedNormalV2", "TruncatedNormal"};

Source source_of(const Operand& seed) {
  const auto [key, counter] = raw_ops::StatelessRandomGetKeyCounter(seed.to_tensor());
  return KeyCounter{key, counter};
}

template <class Options>
Source next_source(const Distribution& distribution, const Sizes& shape, const Options& options) {
  if (const auto seeds = graph_seeds(options.seed)) return *seeds;
  return next_position(distribution.stateful_op, options.dtype, shape, options.seed);
}

Tensor draw(const Distribution& distribution, const Sizes& shape, const Source& source, Attrs attrs,
            const std::vector<Tensor>& bounds = {}, const NameOptions& options = {}) {
  constexpr int kPhilox = 1;
  std::vector inputs{shape.tensor()};
  const auto* position = std::get_if<KeyCounter>(&source);
  if (position != nullptr) {
    inputs.insert(inputs.end(), {position->key, position->counter, index_scalar(kPhilox)});
  } else {
    attrs.set("seed", std::get<Seeds>(source).global);
    attrs.set("seed2", std::get<Seeds>(source).op);
  }
  inputs.insert(inputs.end(), bounds.begin(), bounds.end());
  return execute(position != nullptr ? distribution.stateless_op : distribution.stateful_op, inputs, attrs, options)[0];
}

template <class Options>
Tensor draw_uniform(const Sizes& shape, const Source& source, const Options& options) {
  if (is_integer(options.dtype) && !options.maxval)
    throw InvalidArgumentError("uniform: dtype ", options.dtype, " needs a maxval");
  const Tensor low = options.minval.to_tensor(options.dtype);
  const Tensor high = options.maxval.value_or(1).to_tensor(options.dtype);
  if (is_integer(options.dtype)) return draw(kIntegers, shape, source, {}, {low, high}, {options.name});
  return add(draw(kUniform, shape, source, {{"dtype", options.dtype}}) * (high - low), low, {options.name});
}

template <class Options>
Tensor draw_normal(const Distribution& distribution, const Sizes& shape, const Source& source, const Options& options) {
  return add(draw(distribution, shape, source, {{"dtype", options.dtype}}) * options.stddev, options.mean,
             {options.name});
}

}  // namespace

Tensor uniform(const Sizes& shape, const UniformOptions& options) {
  return draw_uniform(shape, next_source(kUniform, shape, options), options);
}

Tensor normal(const Sizes& shape, const NormalOptions& options) {
  return draw_normal(kNormal, shape, next_source(kNormal, shape, options), options);
}

Tensor truncated_normal(const Sizes& shape, const NormalOptions& options) {
  return draw_normal(kTruncated, shape, next_source(kTruncated, shape, options), options);
}

Tensor stateless_uniform(const Sizes& shape, const Operand& seed, const StatelessUniformOptions& options) {
  return draw_uniform(shape, source_of(seed), options);
}

Tensor stateless_normal(const Sizes& shape, const Operand& seed, const StatelessNormalOptions& options) {
  return draw_normal(kNormal, shape, source_of(seed), options);
}

Tensor stateless_truncated_normal(const Sizes& shape, const Operand& seed, const StatelessNormalOptions& options) {
  return draw_normal(kTruncated, shape, source_of(seed), options);
}

}  // namespace tfcpp::random
