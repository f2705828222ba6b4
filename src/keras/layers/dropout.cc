#include "tfcpp/keras/layers/dropout.h"

#include <cmath>

#include "keras/config/builtin.h"
#include "keras/support/axes.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::keras {
namespace layers {
namespace {

Sizes noise_sizes(const Shape& noise_shape, const Tensor& inputs) {
  if (!noise_shape.has_rank()) return all_sizes(inputs);
  if (noise_shape.rank() > rank_of(inputs.shape()))
    throw InvalidArgumentError("expected a noise_shape that broadcasts to the inputs, got ", noise_shape);
  return fill_sizes(noise_shape, inputs);
}

Shape one_for_each_channel(int spatial_rank, ChannelOrder order) {
  const Shape ones = std::vector<std::int64_t>(spatial_rank + 2, 1);
  return ones.with_dim(0, -1).with_dim(order == ChannelOrder::channels_first ? 1 : -1, -1);
}

}  // namespace

NoiseLayer::NoiseLayer(const LayerSetup& setup, double amount, Seed seed) : Layer(setup), amount_(amount) {
  support_masking();
  if (amount > 0) seeds_.emplace(seed);
}

Tensor NoiseLayer::call(const Tensor& inputs, const CallOptions& options) {
  if (!options.training || !seeds_) return inputs;
  return perturb(cast(inputs, compute_dtype()), amount_, seeds_->next());
}

Dropout::Dropout(double rate, const DropoutOptions& options)
    : Dropout(layer_setup(options, "rate", rate), rate, options.seed, options.noise_shape) {}

Dropout::Dropout(const LayerSetup& setup, double rate, Seed seed, Shape noise_shape)
    : NoiseLayer(setup, require_fraction(rate, "Dropout's rate"), seed), noise_shape_(std::move(noise_shape)) {}

Tensor Dropout::perturb(const Tensor& inputs, double rate, const Tensor& seed) const {
  if (rate == 1) return zeros_like(inputs);
  return nn::stateless_dropout(inputs, rate, seed, {.noise_shape = noise_sizes(noise_shape_, inputs)});
}

AlphaDropout::AlphaDropout(double rate, const DropoutOptions& options)
    : NoiseLayer(layer_setup(options, "rate", rate), require_fraction(rate, "AlphaDropout's rate"), options.seed),
      noise_shape_(options.noise_shape) {}

Tensor AlphaDropout::perturb(const Tensor& inputs, double rate, const Tensor& seed) const {
  constexpr double kSeluFloor = -1.7580993408473766;
  if (rate == 1) throw InvalidArgumentError("a rate of 1 leaves no variance to keep");
  const Tensor noise = random::stateless_uniform(noise_sizes(noise_shape_, inputs), seed, {.dtype = backend::floatx()});
  const double scale = 1 / std::sqrt((1 - rate) * (1 + (rate * kSeluFloor * kSeluFloor)));
  return scale * where(noise >= rate, inputs, kSeluFloor) - scale * kSeluFloor * rate;
}

GaussianDropout::GaussianDropout(double rate, const NoiseOptions& options)
    : NoiseLayer(layer_setup(options, "rate", rate), require_fraction(rate, "GaussianDropout's rate"), options.seed) {}

Tensor GaussianDropout::perturb(const Tensor& inputs, double rate, const Tensor& seed) const {
  if (rate == 1) throw InvalidArgumentError("a rate of 1 needs noise of infinite variance");
  const double stddev = std::sqrt(rate / (1 - rate));
  return inputs * random::stateless_normal(all_sizes(inputs), seed, {1, stddev, inputs.dtype()});
}

GaussianNoise::GaussianNoise(double stddev, const NoiseOptions& options)
    : NoiseLayer(layer_setup(options, "stddev", stddev), require_fraction(stddev, "GaussianNoise's stddev"),
                 options.seed) {}

Tensor GaussianNoise::perturb(const Tensor& inputs, double stddev, const Tensor& seed) const {
  return inputs + random::stateless_normal(all_sizes(inputs), seed, {0, stddev, inputs.dtype()});
}

SpatialDropout::SpatialDropout(const LayerSetup& setup, double rate, Seed seed, int spatial_rank, ChannelOrder order)
    : Dropout(setup, rate, seed, one_for_each_channel(spatial_rank, order)) {
  set_input_spec(InputSpec{.ndim = spatial_rank + 2});
}

Config SpatialDropout::get_config() const {
  Config config = Dropout::get_config();
  config.take("trainable");  // Python's constructor refuses it.
  return config;
}

SpatialDropout1D::SpatialDropout1D(double rate, const NoiseOptions& options)
    : SpatialDropout(layer_setup(options, "rate", rate), rate, options.seed, 1, ChannelOrder::channels_last) {}
SpatialDropout2D::SpatialDropout2D(double rate, const SpatialDropoutOptions& options)
    : SpatialDropout(layer_setup(options, "rate", rate), rate, options.seed, 2, options.data_format) {}
SpatialDropout3D::SpatialDropout3D(double rate, const SpatialDropoutOptions& options)
    : SpatialDropout(layer_setup(options, "rate", rate), rate, options.seed, 3, options.data_format) {}

Handle<Dropout> dropout(double rate, const DropoutOptions& options) { return make<Dropout>(rate, options); }
Handle<AlphaDropout> alpha_dropout(double rate, const DropoutOptions& options) {
  return make<AlphaDropout>(rate, options);
}
Handle<GaussianDropout> gaussian_dropout(double rate, const NoiseOptions& options) {
  return make<GaussianDropout>(rate, options);
}
Handle<GaussianNoise> gaussian_noise(double stddev, const NoiseOptions& options) {
  return make<GaussianNoise>(stddev, options);
}
Handle<SpatialDropout1D> spatial_dropout1d(double rate, const NoiseOptions& options) {
  return make<SpatialDropout1D>(rate, options);
}
Handle<SpatialDropout2D> spatial_dropout2d(double rate, const SpatialDropoutOptions& options) {
  return make<SpatialDropout2D>(rate, options);
}
Handle<SpatialDropout3D> spatial_dropout3d(double rate, const SpatialDropoutOptions& options) {
  return make<SpatialDropout3D>(rate, options);
}

}  // namespace layers

ClassList dropout_classes() {
  return {builtin<layers::dropout>("rate"),           builtin<layers::alpha_dropout>("rate"),
          builtin<layers::gaussian_dropout>("rate"),  builtin<layers::gaussian_noise>("stddev"),
          builtin<layers::spatial_dropout1d>("rate"), builtin<layers::spatial_dropout2d>("rate"),
          builtin<layers::spatial_dropout3d>("rate")};
}

}  // namespace tfcpp::keras
