#include "tfcpp/keras/initializers.h"

#include <algorithm>
#include <cmath>

#include "keras/support/checks.h"
#include "keras/support/naming.h"
#include "keras/support/seeds.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::keras {
namespace initializers {
namespace {

/// The deviation of a standard normal distribution that is cut off at -2 and 2.
constexpr double kTruncatedDeviation = 0.87962566103423978;

/// The connections into or out of one unit. A kernel's last two axes are its inputs and outputs.
double fan(const Shape& shape, FanMode mode) {
  const auto elements = static_cast<double>(shape.num_elements());
  if (shape.rank() < 2 || elements == 0) return std::max(elements, 1.0);
  const double in = elements / static_cast<double>(shape[-1]);
  const double out = elements / static_cast<double>(shape[-2]);
  if (mode == FanMode::fan_avg) return (in + out) / 2;
  return mode == FanMode::fan_in ? in : out;
}

}  // namespace

Tensor Constant::call(const Shape& shape, DType dtype) const {
  return fill(shape, cast(tfcpp::constant(value_, {.dtype = float64}), dtype));
}

RandomNormal::RandomNormal(const RandomNormalOptions& options) : options_(options), seed_(seed_pair(options.seed)) {}

Tensor RandomNormal::call(const Shape& shape, DType dtype) const {
  return random::stateless_normal(shape, seed_, {.mean = options_.mean, .stddev = options_.stddev, .dtype = dtype});
}

TruncatedNormal::TruncatedNormal(const RandomNormalOptions& options)
    : options_(options), seed_(seed_pair(options.seed)) {}

Tensor TruncatedNormal::call(const Shape& shape, DType dtype) const {
  return random::stateless_truncated_normal(shape, seed_,
                                            {.mean = options_.mean, .stddev = options_.stddev, .dtype = dtype});
}

Orthogonal::Orthogonal(const OrthogonalOptions& options) : gain_(options.gain), seed_(seed_pair(options.seed)) {}

Tensor Orthogonal::call(const Shape& shape, DType dtype) const {
  if (shape.rank() < 2) throw InvalidArgumentError("Orthogonal: expected at least two axes, got shape ", shape);
  const std::int64_t columns = shape[-1];
  const std::int64_t rows = shape.with_dim(-1, 1).num_elements();
  const Tensor tall =
      random::stateless_normal({std::max(rows, columns), std::min(rows, columns)}, seed_, {.dtype = dtype});
  const std::vector<Tensor> qr = execute("Qr", {tall});
  // With R's diagonal made positive, Q is uniformly distributed.
  const Tensor q = qr[0] * sign(execute("DiagPart", {qr[1]})[0]);
  return gain_ * reshape(rows < columns ? transpose(q) : q, shape);
}

RandomUniform::RandomUniform(const RandomUniformOptions& options) : options_(options), seed_(seed_pair(options.seed)) {}

Tensor RandomUniform::call(const Shape& shape, DType dtype) const {
  return random::stateless_uniform(shape, seed_,
                                   {.minval = options_.minval, .maxval = options_.maxval, .dtype = dtype});
}

VarianceScaling::VarianceScaling(const VarianceScalingOptions& options)
    : options_(options), seed_(seed_pair(options.seed)) {
  require_positive(options.scale, "VarianceScaling's scale");
}

Tensor VarianceScaling::call(const Shape& shape, DType dtype) const {
  const double variance = options_.scale / fan(shape, options_.mode);
  if (options_.distribution == Distribution::uniform) {
    const double limit = std::sqrt(3 * variance);
    return random::stateless_uniform(shape, seed_, {.minval = -limit, .maxval = limit, .dtype = dtype});
  }
  if (options_.distribution == Distribution::untruncated_normal)
    return random::stateless_normal(shape, seed_, {.stddev = std::sqrt(variance), .dtype = dtype});
  return random::stateless_truncated_normal(shape, seed_,
                                            {.stddev = std::sqrt(variance) / kTruncatedDeviation, .dtype = dtype});
}

Handle<Constant> constant(double value) { return make<Constant>(value); }
Handle<Constant> zeros() { return constant(0); }
Handle<Constant> ones() { return constant(1); }
Handle<RandomNormal> random_normal(const RandomNormalOptions& options) { return make<RandomNormal>(options); }
Handle<TruncatedNormal> truncated_normal(const RandomNormalOptions& options) { return make<TruncatedNormal>(options); }
Handle<Orthogonal> orthogonal(const OrthogonalOptions& options) { return make<Orthogonal>(options); }
Handle<RandomUniform> random_uniform(const RandomUniformOptions& options) { return make<RandomUniform>(options); }
Handle<VarianceScaling> variance_scaling(const VarianceScalingOptions& options) {
  return make<VarianceScaling>(options);
}

Handle<VarianceScaling> glorot_normal(const SeedOptions& options) {
  return variance_scaling({1, FanMode::fan_avg, Distribution::truncated_normal, options.seed});
}
Handle<VarianceScaling> glorot_uniform(const SeedOptions& options) {
  return variance_scaling({1, FanMode::fan_avg, Distribution::uniform, options.seed});
}
Handle<VarianceScaling> he_normal(const SeedOptions& options) {
  return variance_scaling({2, FanMode::fan_in, Distribution::truncated_normal, options.seed});
}
Handle<VarianceScaling> he_uniform(const SeedOptions& options) {
  return variance_scaling({2, FanMode::fan_in, Distribution::uniform, options.seed});
}
Handle<VarianceScaling> lecun_normal(const SeedOptions& options) {
  return variance_scaling({1, FanMode::fan_in, Distribution::truncated_normal, options.seed});
}
Handle<VarianceScaling> lecun_uniform(const SeedOptions& options) {
  return variance_scaling({1, FanMode::fan_in, Distribution::uniform, options.seed});
}

}  // namespace initializers

Handle<Initializer> Initializer::get(const std::string& name) {
  static constexpr auto kByName = std::to_array<Factory<Initializer>>({
      {"zeros", by_default<Initializer, initializers::zeros>},
      {"ones", by_default<Initializer, initializers::ones>},
      {"random_normal", by_default<Initializer, initializers::random_normal>},
      {"truncated_normal", by_default<Initializer, initializers::truncated_normal>},
      {"orthogonal", by_default<Initializer, initializers::orthogonal>},
      {"random_uniform", by_default<Initializer, initializers::random_uniform>},
      {"variance_scaling", by_default<Initializer, initializers::variance_scaling>},
      {"glorot_normal", by_default<Initializer, initializers::glorot_normal>},
      {"glorot_uniform", by_default<Initializer, initializers::glorot_uniform>},
      {"he_normal", by_default<Initializer, initializers::he_normal>},
      {"he_uniform", by_default<Initializer, initializers::he_uniform>},
      {"lecun_normal", by_default<Initializer, initializers::lecun_normal>},
      {"lecun_uniform", by_default<Initializer, initializers::lecun_uniform>},
  });
  return look_up("an initializer", kByName, name)();
}

}  // namespace tfcpp::keras
