#include "tfcpp/ops/random.h"

#include <limits>
#include <mutex>
#include <random>
#include <variant>

#include "ops/lengths.h"
#include "ops/random_streams.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/sort.h"
#include "tfcpp/ops/statistics.h"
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
constexpr Distribution kFullRange{"StatelessRandomUniformFullIntV2", nullptr};
constexpr Distribution kGamma{"StatelessRandomGammaV3", "RandomGamma"};
constexpr Distribution kShuffle{"StatelessShuffle", "RandomShuffle"};

Source source_of(const Operand& seed) {
  const auto [key, counter] = raw_ops::StatelessRandomGetKeyCounter(seed.to_tensor());
  return KeyCounter{key, counter};
}

template <class Options>
Source next_source(const Distribution& distribution, const Sizes& shape, const Options& options) {
  if (const auto seeds = graph_seeds(options.seed)) return *seeds;
  return next_position(distribution.stateful_op, options.dtype, [&] { return blocks_for(shape); }, options.seed);
}

/// `shape` is the op's first input, and `bounds` are its last.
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

template <class Options>
Tensor broadcast_alpha(const Operand& alpha, const Options& options) {
  const Tensor given = alpha.to_tensor(options.dtype);
  return given + zeros_like(options.beta.to_tensor(options.dtype));
}

/// Divides by the rate. The result stays a normal number, so that its logarithm is finite.
template <class Options>
Tensor scale_gamma(const Tensor& standard, const Options& options) {
  const double least = options.dtype == float64   ? std::numeric_limits<double>::min()
                       : options.dtype == float16 ? 0x1p-14
                                                  : std::numeric_limits<float>::min();
  return maximum(standard / options.beta, least, {options.name});
}

/// The class at which each row's cumulative probability passes its `fractions`. A logit that is not finite has none.
Tensor classes_at(const Tensor& logits, const Tensor& fractions, DType dtype) {
  const Tensor usable = where(is_finite(logits), cast(logits, float64), -std::numeric_limits<double>::infinity());
  const Tensor sums = cumsum(exp(usable - reduce_max(usable, {.axis = 1, .keepdims = true})), {.axis = 1});
  return searchsorted(sums, fractions * sums(all, slice(-1, none)), {.side = Side::right, .out_type = dtype});
}

Tensor state_of(std::int64_t seed) {
  const std::int64_t sign = seed < 0 ? -1 : 0;
  return Tensor::copy_of(std::array{seed, sign, sign});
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

Tensor shuffle(const Tensor& value, const SeedOptions& options) {
  if (const auto seeds = graph_seeds(options.seed)) return draw(kShuffle, value, *seeds, {}, {}, {options.name});
  // A block serves four swaps.
  const auto blocks = [&] {
    const Tensor swaps = reduce_prod(shape(value, {.out_type = int64})[slice(0, 1)]) - 1;
    return where(size(value, {.out_type = int64}) > 1, floordiv(swaps + 3, 4), 0);
  };
  return draw(kShuffle, value, next_position(kShuffle.stateful_op, value.dtype(), blocks, options.seed), {}, {},
              {options.name});
}

Tensor categorical(const Tensor& logits, const Operand& num_samples, const CategoricalOptions& options) {
  if (!logits.shape().is_compatible_with({-1, -1}) || !is_floating(logits.dtype()))
    throw InvalidArgumentError("categorical: expected a matrix of logits, got ", logits.spec());
  if (const auto seeds = graph_seeds(options.seed))
    return raw_ops::Multinomial(logits, as_int32(num_samples), {seeds->global, seeds->op, options.dtype, options.name});
  // The stateless op cannot start at a position, so its kernel's steps are spelled out.
  const Length rows = length_of(logits, 0);
  const Length count = at_least(0, Length(num_samples), "categorical: expected num_samples not to be negative");
  at_least(1, length_of(logits, 1), "categorical: expected at least one class");
  const auto blocks = [&] { return blocks_for(pack_lengths({rows, divide_up(count, 4), 8})); };
  const KeyCounter position = next_position("Multinomial", logits.dtype(), blocks, options.seed);
  const Tensor fractions = draw(kUniform, pack_lengths({rows, count}), position, {{"dtype", float64}});
  return named(with_lengths(classes_at(logits, fractions, options.dtype), {rows, count}), options.name);
}

Tensor gamma(const Sizes& shape, const Operand& alpha, const GammaOptions& options) {
  const Tensor alphas = broadcast_alpha(alpha, options);
  const Sizes whole{shape.tensor(), sizes_of(alphas).tensor()};
  const Source source = next_source(kGamma, whole, options);
  return scale_gamma(draw(kGamma, std::holds_alternative<Seeds>(source) ? shape : whole, source, {}, {alphas}),
                     options);
}

Tensor poisson(const Sizes& shape, const Operand& lam, const PoissonOptions& options) {
  const Tensor rates = lam.to_tensor();
  if (const auto seeds = graph_seeds(options.seed))
    return raw_ops::RandomPoissonV2(shape.tensor(), rates, {seeds->global, seeds->op, options.dtype, options.name});
  return stateless_poisson({shape.tensor(), sizes_of(rates).tensor()},
                           next_seed(detail::concat("RandomPoisson", options.dtype), options.seed), rates,
                           {options.dtype, options.name});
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

Tensor stateless_categorical(const Tensor& logits, const Operand& num_samples, const Operand& seed,
                             const StatelessCategoricalOptions& options) {
  return raw_ops::StatelessMultinomial(logits, as_int32(num_samples), seed.to_tensor(), {options.dtype, options.name});
}

Tensor stateless_shuffle(const Tensor& value, const Operand& seed, const NameOptions& options) {
  return draw(kShuffle, value, source_of(seed), {}, {}, options);
}

Tensor stateless_gamma(const Sizes& shape, const Operand& seed, const Operand& alpha,
                       const StatelessGammaOptions& options) {
  return scale_gamma(draw(kGamma, shape, source_of(seed), {}, {broadcast_alpha(alpha, options)}), options);
}

Tensor stateless_poisson(const Sizes& shape, const Operand& seed, const Operand& lam,
                         const StatelessPoissonOptions& options) {
  return raw_ops::StatelessRandomPoisson(shape.tensor(), seed.to_tensor(), lam.to_tensor(), options.dtype,
                                         {options.name});
}

Tensor stateless_binomial(const Sizes& shape, const Operand& seed, const Operand& counts, const Operand& probs,
                          const StatelessBinomialOptions& options) {
  const Tensor chances = probs.to_tensor(float32);
  return raw_ops::StatelessRandomBinomial(shape.tensor(), seed.to_tensor(), counts.to_tensor(chances.dtype()), chances,
                                          {options.output_dtype, options.name});
}

Tensor split(const Operand& seed, const SplitOptions& options) {
  return draw(kFullRange, {options.num, 2}, source_of(seed), {{"dtype", seed.to_tensor().dtype()}});
}

Tensor fold_in(const Operand& seed, const Operand& data) {
  const Tensor second = data.to_tensor();
  return stack({draw(kFullRange, Shape(), source_of(seed), {{"dtype", second.dtype()}}), second});
}

struct Generator::State {
  explicit State(const Tensor& words) : variable(words, {.trainable = false, .name = "StateVar"}) {}

  /// The position for a draw of `shape`, which the state then passes.
  KeyCounter advance(const Sizes& shape) {
    const std::scoped_lock lock(mutex);
    const Tensor words = variable.value();
    // The counter's words are unsigned, so the low one carries when it stops being negative.
    const Tensor low = words[0] + blocks_for(shape);
    variable.assign(stack({low, words[1] + cast((words[0] < 0) & (low >= 0), int64), words[2]}));
    const Tensor bits = cast(words, uint64);
    return {bits[slice(2, 3)], bits[slice(0, 2)]};
  }

  std::mutex mutex;
  Variable variable;
};

Generator Generator::from_seed(std::int64_t seed) { return from_state(state_of(seed)); }

Generator Generator::from_state(const Operand& state) {
  const Tensor words = state.to_tensor(int64);
  if (words.spec() != TensorSpec{{3}, int64})
    throw InvalidArgumentError("Generator: expected a state of three int64, got ", words.spec());
  return Generator(std::make_shared<State>(words));
}

Generator Generator::from_non_deterministic_state() {
  std::random_device entropy;
  std::uniform_int_distribution<std::int64_t> word(INT64_MIN);
  return from_state({word(entropy), word(entropy), word(entropy)});
}

const Variable& Generator::state() const { return state_->variable; }
void Generator::reset_from_seed(std::int64_t seed) const { state_->variable.assign(state_of(seed)); }

Tensor Generator::uniform(const Sizes& shape, const StatelessUniformOptions& options) const {
  return draw_uniform(shape, state_->advance(shape), options);
}

Tensor Generator::normal(const Sizes& shape, const StatelessNormalOptions& options) const {
  return draw_normal(kNormal, shape, state_->advance(shape), options);
}

Tensor Generator::truncated_normal(const Sizes& shape, const StatelessNormalOptions& options) const {
  return draw_normal(kTruncated, shape, state_->advance(shape), options);
}

Tensor Generator::uniform_full_int(const Sizes& shape, const DTypeOptions& options) const {
  return draw(kFullRange, shape, state_->advance(shape), {{"dtype", options.dtype == invalid ? uint64 : options.dtype}},
              {}, {options.name});
}

Tensor Generator::make_seeds(std::int64_t count) const {
  const Tensor keys = uniform_full_int({count}, {.dtype = int64});
  return stack({keys, zeros_like(keys)});
}

std::vector<Generator> Generator::split(std::int64_t count) const {
  const Tensor zero = zeros({}, {.dtype = int64});
  std::vector<Generator> children;
  for (const Tensor& key : unstack(uniform_full_int({count}, {.dtype = int64})))
    children.push_back(from_state(stack({zero, zero, key})));
  return children;
}

}  // namespace tfcpp::random
