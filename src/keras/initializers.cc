#include "tfcpp/keras/initializers.h"

#include <algorithm>
#include <cmath>

#include "keras/config/builtin.h"
#include "keras/support/checks.h"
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

Constant::Constant(double value) : Constant(arguments("value", value), value) {}

Tensor Constant::call(const Shape& shape, DType dtype) const {
  return fill(shape, cast(tfcpp::constant(value_, {.dtype = float64}), dtype));
}

RandomNormal::RandomNormal(const RandomNormalOptions& options)
    : Initializer(arguments(options)), options_(options), seed_(seed_pair(options.seed)) {}

Tensor RandomNormal::call(const Shape& shape, DType dtype) const {
  return random::stateless_normal(shape, seed_, {.mean = options_.mean, .stddev = options_.stddev, .dtype = dtype});
}

TruncatedNormal::TruncatedNormal(const RandomNormalOptions& options)
    : Initializer(arguments(options)), options_(options), seed_(seed_pair(options.seed)) {}

Tensor TruncatedNormal::call(const Shape& shape, DType dtype) const {
  return random::stateless_truncated_normal(shape, seed_,
                                            {.mean = options_.mean, .stddev = options_.stddev, .dtype = dtype});
}

Orthogonal::Orthogonal(const OrthogonalOptions& options)
    : Initializer(arguments(options)), gain_(options.gain), seed_(seed_pair(options.seed)) {}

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

RandomUniform::RandomUniform(const RandomUniformOptions& options)
    : Initializer(arguments(options)), options_(options), seed_(seed_pair(options.seed)) {}

Tensor RandomUniform::call(const Shape& shape, DType dtype) const {
  return random::stateless_uniform(shape, seed_,
                                   {.minval = options_.minval, .maxval = options_.maxval, .dtype = dtype});
}

VarianceScaling::VarianceScaling(const VarianceScalingOptions& options)
    : VarianceScaling(arguments(options), options) {}
VarianceScaling::VarianceScaling(Arguments arguments, const VarianceScalingOptions& options)
    : Initializer(std::move(arguments)), options_(options), seed_(seed_pair(options.seed)) {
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
Handle<Zeros> zeros() { return make<Zeros>(); }
Handle<Ones> ones() { return make<Ones>(); }
Handle<RandomNormal> random_normal(const RandomNormalOptions& options) { return make<RandomNormal>(options); }
Handle<TruncatedNormal> truncated_normal(const RandomNormalOptions& options) { return make<TruncatedNormal>(options); }
Handle<Orthogonal> orthogonal(const OrthogonalOptions& options) { return make<Orthogonal>(options); }
Handle<RandomUniform> random_uniform(const RandomUniformOptions& options) { return make<RandomUniform>(options); }
Handle<VarianceScaling> variance_scaling(const VarianceScalingOptions& options) {
  return make<VarianceScaling>(options);
}

GlorotNormal::GlorotNormal(const SeedOptions& options)
    : VarianceScaling(arguments(options), {1, FanMode::fan_avg, Distribution::truncated_normal, options.seed}) {}
Handle<GlorotNormal> glorot_normal(const SeedOptions& options) { return make<GlorotNormal>(options); }
GlorotUniform::GlorotUniform(const SeedOptions& options)
    : VarianceScaling(arguments(options), {1, FanMode::fan_avg, Distribution::uniform, options.seed}) {}
Handle<GlorotUniform> glorot_uniform(const SeedOptions& options) { return make<GlorotUniform>(options); }
HeNormal::HeNormal(const SeedOptions& options)
    : VarianceScaling(arguments(options), {2, FanMode::fan_in, Distribution::truncated_normal, options.seed}) {}
Handle<HeNormal> he_normal(const SeedOptions& options) { return make<HeNormal>(options); }
HeUniform::HeUniform(const SeedOptions& options)
    : VarianceScaling(arguments(options), {2, FanMode::fan_in, Distribution::uniform, options.seed}) {}
Handle<HeUniform> he_uniform(const SeedOptions& options) { return make<HeUniform>(options); }
LecunNormal::LecunNormal(const SeedOptions& options)
    : VarianceScaling(arguments(options), {1, FanMode::fan_in, Distribution::truncated_normal, options.seed}) {}
Handle<LecunNormal> lecun_normal(const SeedOptions& options) { return make<LecunNormal>(options); }
LecunUniform::LecunUniform(const SeedOptions& options)
    : VarianceScaling(arguments(options), {1, FanMode::fan_in, Distribution::uniform, options.seed}) {}
Handle<LecunUniform> lecun_uniform(const SeedOptions& options) { return make<LecunUniform>(options); }

}  // namespace initializers

ClassList initializer_classes() {
  using namespace initializers;
  return {builtin<initializers::constant>("value"),
          builtin<initializers::zeros>(),
          builtin<initializers::ones>(),
          builtin<random_normal>(),
          builtin<truncated_normal>(),
          builtin<orthogonal>(),
          builtin<random_uniform>(),
          builtin<variance_scaling>(),
          builtin<glorot_normal>(),
          builtin<glorot_uniform>(),
          builtin<he_normal>(),
          builtin<he_uniform>(),
          builtin<lecun_normal>(),
          builtin<lecun_uniform>()};
}

}  // namespace tfcpp::keras
