#pragma once

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

/// The base of layers that add noise in training, and otherwise pass their inputs on.
class NoiseLayer : public Layer {
 protected:
  /// `amount` is from 0, for none, to 1.
  NoiseLayer(const LayerSetup& setup, double amount, Seed seed);
  Tensor call(const Tensor& inputs, const CallOptions& options) override;
  virtual Tensor perturb(const Tensor& inputs, double amount, const Tensor& seed) const = 0;

 private:
  double amount_;
  std::optional<SeedGenerator> seeds_;
};

struct NoiseOptions {
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};

struct DropoutOptions {
  /// The shape of the mask, which broadcasts. A size of -1 is that of the inputs.
  Shape noise_shape = Shape::unknown();
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Zeroes each element with probability `rate`, and scales the rest to keep the mean.
class Dropout : public NoiseLayer {
 public:
  explicit Dropout(double rate, const DropoutOptions& options = {});

 protected:
  Dropout(const LayerSetup& setup, double rate, Seed seed, Shape noise_shape);
  Tensor perturb(const Tensor& inputs, double rate, const Tensor& seed) const override;

 private:
  Shape noise_shape_;
};
Handle<Dropout> dropout(double rate, const DropoutOptions& options = {});

/// Dropout that keeps the mean and the variance of a SELU's results.
class AlphaDropout : public NoiseLayer {
 public:
  explicit AlphaDropout(double rate, const DropoutOptions& options = {});

 protected:
  Tensor perturb(const Tensor& inputs, double rate, const Tensor& seed) const override;

 private:
  Shape noise_shape_;
};
Handle<AlphaDropout> alpha_dropout(double rate, const DropoutOptions& options = {});

/// Multiplies by normal noise that has the mean and the variance of dropout.
class GaussianDropout : public NoiseLayer {
 public:
  explicit GaussianDropout(double rate, const NoiseOptions& options = {});

 protected:
  Tensor perturb(const Tensor& inputs, double rate, const Tensor& seed) const override;
};
Handle<GaussianDropout> gaussian_dropout(double rate, const NoiseOptions& options = {});

class GaussianNoise : public NoiseLayer {
 public:
  explicit GaussianNoise(double stddev, const NoiseOptions& options = {});

 protected:
  Tensor perturb(const Tensor& inputs, double stddev, const Tensor& seed) const override;
};
Handle<GaussianNoise> gaussian_noise(double stddev, const NoiseOptions& options = {});

/// Drops whole channels.
class SpatialDropout : public Dropout {
 public:
  Config get_config() const override;

 protected:
  SpatialDropout(const LayerSetup& setup, double rate, Seed seed, int spatial_rank, ChannelOrder order);
};

struct SpatialDropout1D : SpatialDropout {
  explicit SpatialDropout1D(double rate, const NoiseOptions& options = {});
};
Handle<SpatialDropout1D> spatial_dropout1d(double rate, const NoiseOptions& options = {});

struct SpatialDropoutOptions {
  ChannelOrder data_format = backend::image_data_format();
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
struct SpatialDropout2D : SpatialDropout {
  explicit SpatialDropout2D(double rate, const SpatialDropoutOptions& options = {});
};
Handle<SpatialDropout2D> spatial_dropout2d(double rate, const SpatialDropoutOptions& options = {});

struct SpatialDropout3D : SpatialDropout {
  explicit SpatialDropout3D(double rate, const SpatialDropoutOptions& options = {});
};
Handle<SpatialDropout3D> spatial_dropout3d(double rate, const SpatialDropoutOptions& options = {});

}  // namespace tfcpp::keras::layers
