#include "tfcpp/keras/initializers.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "keras/config/builtin.h"
#include "keras/support/axes.h"
#include "keras/support/checks.h"
#include "keras/support/seeds.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::keras {
namespace initializers {
namespace {

/// The deviation of a standard normal distribution that is cut off at -2 and 2.
constexpr double kTruncatedDeviation = 0.87962566103423978;

/// The connections into or out of one unit.
double fan(const Shape& shape, const VarianceScalingOptions& options) {
  const auto size = [](const Shape& part) { return static_cast<double>(part.num_elements()); };
  double in = size(shape);
  double out = in;
  if (options.input_axes.given() && options.output_axes.given()) {
    in = size(select_axes(shape, options.input_axes.list()));
    out = size(select_axes(shape, options.output_axes.list()));
  } else if (shape.rank() >= 2) {
    in = size(shape.with_dim(-1, 1));
    out = size(shape.with_dim(-2, 1));
  }
  return std::max(1.0, options.mode == FanMode::fan_avg ? (in + out) / 2 : options.mode == FanMode::fan_in ? in : out);
}

/// Python takes these axes only as lists.
template <class Options>
Arguments fan_arguments(const Options& options) {
  return [options] {
    Config config = arguments(options)();
    if (options.input_axes.given()) config.set("input_axes", options.input_axes.list());
    if (options.output_axes.given()) config.set("output_axes", options.output_axes.list());
    return config;
  };
}

VarianceScalingOptions scaling(double scale, FanMode mode, Distribution distribution, const FanOptions& options) {
  return {scale, mode, distribution, options.seed, options.input_axes, options.output_axes};
}

/// The weights of the cosines that make up each window. Bartlett's is a triangle, and has none.
std::array<double, 3> window_terms(const std::string& name) {
  static constexpr auto kWindows = std::to_array<std::pair<std::string_view, std::array<double, 3>>>({
      {"hann", {0.5, -0.5}},
      {"hamming", {0.54, -0.46}},
      {"blackman", {0.42, -0.5, 0.08}},
      {"bartlett", {}},
      {"boxcar", {1}},
  });
  return look_up("STFT's window", kWindows, name);
}

/// The window at each of `phase`, which runs from 0 to 1.
Tensor window_at(const Tensor& phase, const std::string& name) {
  const std::array terms = window_terms(name);
  if (terms[0] == 0) return 1 - abs(2 * phase - 1);
  Tensor window = zeros_like(phase);
  for (int k = 0; k < std::ssize(terms); ++k) window += terms[k] * cos(2 * std::numbers::pi * k * phase);
  return window;
}

}  // namespace

Constant::Constant(const Operand& value) : Constant(arguments("value", value), value) {}
Constant::Constant(Arguments arguments, const Operand& value)
    : Initializer(std::move(arguments)), value_(value.to_tensor(float64)) {}

Tensor Constant::call(const Shape& shape, DType dtype) const {
  if (dtype == string && dynamic_cast<const Zeros*>(this) != nullptr) return tfcpp::zeros(shape, {.dtype = string});
  return value_.rank() == 0 ? fill(shape, cast(value_, dtype)) : broadcast_to(cast(value_, dtype), shape);
}

Identity::Identity(const IdentityOptions& options) : Initializer(arguments(options)), gain_(options.gain) {}

Tensor Identity::call(const Shape& shape, DType dtype) const {
  if (shape.rank() != 2) throw InvalidArgumentError("Identity: expected two axes, got shape ", shape);
  return gain_ * eye(shape[0], {.num_columns = shape[1], .dtype = dtype});
}

STFT::STFT(const STFTOptions& options) : Initializer(arguments(options)), options_(options) {
  if (options.window) window_terms(*options.window);
}

Tensor STFT::call(const Shape& shape, DType dtype) const {
  if (shape.rank() != 3 || shape[1] != 1 || shape[2] < 2)
    throw InvalidArgumentError("STFT: expected a shape of (frame length, 1, two or more frequencies), got ", shape);
  const Tensor time = reshape(cast(range(shape[0]), float64), {-1, 1, 1});
  const Tensor angles = time * cast(range(shape[2]), float64) * -std::numbers::pi / (shape[2] - 1);
  Tensor kernel = options_.side == STFTSideSet::real ? cos(angles) : sin(angles);
  if (options_.window && shape[0] > 1) {
    const Tensor window = window_at(time / (shape[0] - (options_.periodic ? 0 : 1)), *options_.window);
    kernel *= window;
    if (options_.scaling) {
      kernel /=
          *options_.scaling == STFTScalingSet::density ? sqrt(reduce_sum(square(window))) : reduce_sum(abs(window));
    }
  }
  return cast(kernel, dtype);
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
    : VarianceScaling(fan_arguments(options), options) {}
VarianceScaling::VarianceScaling(Arguments arguments, const VarianceScalingOptions& options)
    : Initializer(std::move(arguments)), options_(options), seed_(seed_pair(options.seed)) {
  require_positive(options.scale, "VarianceScaling's scale");
}

Handle<VarianceScaling> VarianceScaling::with_default_axes(const Axes& input_axes, const Axes& output_axes) const {
  VarianceScalingOptions options = options_;
  options.seed = seed_.at<std::int64_t>({0});
  if (!options.input_axes.given() || !options.output_axes.given()) {
    options.input_axes = input_axes;
    options.output_axes = output_axes;
  }
  return variance_scaling(options);
}

Tensor VarianceScaling::call(const Shape& shape, DType dtype) const {
  const double variance = options_.scale / fan(shape, options_);
  if (options_.distribution == Distribution::uniform) {
    const double limit = std::sqrt(3 * variance);
    return random::stateless_uniform(shape, seed_, {.minval = -limit, .maxval = limit, .dtype = dtype});
  }
  if (options_.distribution == Distribution::untruncated_normal)
    return random::stateless_normal(shape, seed_, {.stddev = std::sqrt(variance), .dtype = dtype});
  return random::stateless_truncated_normal(shape, seed_,
                                            {.stddev = std::sqrt(variance) / kTruncatedDeviation, .dtype = dtype});
}

Handle<Constant> constant(const Operand& value) { return make<Constant>(value); }
Handle<Identity> identity(const IdentityOptions& options) { return make<Identity>(options); }
Handle<STFT> stft(const STFTOptions& options) { return make<STFT>(options); }
Handle<Zeros> zeros() { return make<Zeros>(); }
Handle<Ones> ones() { return make<Ones>(); }
Handle<RandomNormal> random_normal(const RandomNormalOptions& options) { return make<RandomNormal>(options); }
Handle<TruncatedNormal> truncated_normal(const RandomNormalOptions& options) { return make<TruncatedNormal>(options); }
Handle<Orthogonal> orthogonal(const OrthogonalOptions& options) { return make<Orthogonal>(options); }
Handle<RandomUniform> random_uniform(const RandomUniformOptions& options) { return make<RandomUniform>(options); }
Handle<VarianceScaling> variance_scaling(const VarianceScalingOptions& options) {
  return make<VarianceScaling>(options);
}

GlorotNormal::GlorotNormal(const FanOptions& options)
    : VarianceScaling(fan_arguments(options), scaling(1, FanMode::fan_avg, Distribution::truncated_normal, options)) {}
Handle<GlorotNormal> glorot_normal(const FanOptions& options) { return make<GlorotNormal>(options); }
GlorotUniform::GlorotUniform(const FanOptions& options)
    : VarianceScaling(fan_arguments(options), scaling(1, FanMode::fan_avg, Distribution::uniform, options)) {}
Handle<GlorotUniform> glorot_uniform(const FanOptions& options) { return make<GlorotUniform>(options); }
HeNormal::HeNormal(const FanOptions& options)
    : VarianceScaling(fan_arguments(options), scaling(2, FanMode::fan_in, Distribution::truncated_normal, options)) {}
Handle<HeNormal> he_normal(const FanOptions& options) { return make<HeNormal>(options); }
HeUniform::HeUniform(const FanOptions& options)
    : VarianceScaling(fan_arguments(options), scaling(2, FanMode::fan_in, Distribution::uniform, options)) {}
Handle<HeUniform> he_uniform(const FanOptions& options) { return make<HeUniform>(options); }
LecunNormal::LecunNormal(const FanOptions& options)
    : VarianceScaling(fan_arguments(options), scaling(1, FanMode::fan_in, Distribution::truncated_normal, options)) {}
Handle<LecunNormal> lecun_normal(const FanOptions& options) { return make<LecunNormal>(options); }
LecunUniform::LecunUniform(const FanOptions& options)
    : VarianceScaling(fan_arguments(options), scaling(1, FanMode::fan_in, Distribution::uniform, options)) {}
Handle<LecunUniform> lecun_uniform(const FanOptions& options) { return make<LecunUniform>(options); }

}  // namespace initializers

ClassList initializer_classes() {
  using namespace initializers;
  return {builtin<initializers::constant>(Defaulted("value", 0)),
          builtin<initializers::identity>(),
          builtin<initializers::identity>().alias("IdentityInitializer"),
          builtin<stft>(),
          builtin<stft>().alias("STFTInitializer"),
          builtin<initializers::zeros>(),
          builtin<initializers::zeros>().alias("zero"),
          builtin<initializers::ones>(),
          builtin<initializers::ones>().alias("one"),
          builtin<random_normal>(),
          builtin<random_normal>().alias("normal"),
          builtin<truncated_normal>(),
          builtin<orthogonal>(),
          builtin<orthogonal>().alias("OrthogonalInitializer"),
          builtin<random_uniform>(),
          builtin<random_uniform>().alias("uniform"),
          builtin<variance_scaling>(),
          builtin<glorot_normal>(),
          builtin<glorot_uniform>(),
          builtin<he_normal>(),
          builtin<he_uniform>(),
          builtin<lecun_normal>(),
          builtin<lecun_uniform>()};
}

}  // namespace tfcpp::keras
