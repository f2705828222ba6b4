#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"
#include "tfcpp/keras/configurable.h"
#include "tfcpp/keras/random.h"

namespace tfcpp::keras {

/// Makes a weight's first value. As in Python, one object gives the same value each time that it is called.
class Initializer : public Configurable {
 public:
  static constexpr std::string_view module = "keras.initializers";
  /// A new initializer from Python's name, such as "he_normal".
  static Handle<Initializer> get(const std::string& name) { return deserialize<Initializer>(name); }

  Tensor operator()(const Shape& shape, DType dtype = float32) const { return call(shape, dtype); }

 protected:
  using Configurable::Configurable;
  virtual Tensor call(const Shape& shape, DType dtype) const = 0;
};

namespace initializers {

/// A number, or a list or tensor that broadcasts to the weight.
class Constant : public Initializer {
 public:
  explicit Constant(const Operand& value = 0);

 protected:
  Constant(Arguments arguments, const Operand& value);

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  Tensor value_;
};
Handle<Constant> constant(const Operand& value = 0);

struct Zeros : Constant {
  Zeros() : Constant({}, 0) {}
};
Handle<Zeros> zeros();

struct Ones : Constant {
  Ones() : Constant({}, 1) {}
};
Handle<Ones> ones();

struct IdentityOptions {
  double gain = 1;
};
/// A matrix with `gain` on its diagonal.
class Identity : public Initializer {
 public:
  explicit Identity(const IdentityOptions& options = {});

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  double gain_;
};
Handle<Identity> identity(const IdentityOptions& options = {});

struct STFTSideSet {
  enum Value : std::uint8_t { real, imag };
  static constexpr std::array<std::string_view, 2> names{"real", "imag"};
  static constexpr std::string_view what = "side";
};
struct STFTScalingSet {
  enum Value : std::uint8_t { density, spectrum };
  static constexpr std::array<std::string_view, 2> names{"density", "spectrum"};
  static constexpr std::string_view what = "scaling";
};
struct STFTOptions {
  Choice<STFTSideSet> side = STFTSideSet::real;
  /// SciPy's name: "hann", "hamming", "blackman", "bartlett" or "boxcar".
  std::optional<std::string> window = "hann";
  std::optional<Choice<STFTScalingSet>> scaling = STFTScalingSet::density;
  bool periodic = false;
};
/// The kernel with which a `Conv1D` computes a short-time Fourier transform: frame length, 1, frequencies.
class STFT : public Initializer {
 public:
  explicit STFT(const STFTOptions& options = {});

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  STFTOptions options_;
};
Handle<STFT> stft(const STFTOptions& options = {});

struct RandomNormalOptions {
  double mean = 0;
  double stddev = 0.05;
  Seed seed{};
};
class RandomNormal : public Initializer {
 public:
  explicit RandomNormal(const RandomNormalOptions& options = {});

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  RandomNormalOptions options_;
  Tensor seed_;
};
Handle<RandomNormal> random_normal(const RandomNormalOptions& options = {});

/// Draws again whatever falls more than two deviations from the mean.
class TruncatedNormal : public Initializer {
 public:
  explicit TruncatedNormal(const RandomNormalOptions& options = {});

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  RandomNormalOptions options_;
  Tensor seed_;
};
Handle<TruncatedNormal> truncated_normal(const RandomNormalOptions& options = {});

struct OrthogonalOptions {
  double gain = 1;
  Seed seed{};
};
/// Seen as a matrix whose columns are the last axis, the weight has orthonormal columns, or rows if those are fewer.
class Orthogonal : public Initializer {
 public:
  explicit Orthogonal(const OrthogonalOptions& options = {});

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  double gain_;
  Tensor seed_;
};
Handle<Orthogonal> orthogonal(const OrthogonalOptions& options = {});

struct RandomUniformOptions {
  double minval = -0.05;
  double maxval = 0.05;
  Seed seed{};
};
class RandomUniform : public Initializer {
 public:
  explicit RandomUniform(const RandomUniformOptions& options = {});

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  RandomUniformOptions options_;
  Tensor seed_;
};
Handle<RandomUniform> random_uniform(const RandomUniformOptions& options = {});

struct FanModeSet {
  enum Value : std::uint8_t { fan_in, fan_out, fan_avg };
  static constexpr std::array<std::string_view, 3> names{"fan_in", "fan_out", "fan_avg"};
  static constexpr std::string_view what = "mode";
};
using FanMode = Choice<FanModeSet>;

/// "normal" is "truncated_normal".
struct DistributionSet {
  enum Value : std::uint8_t { truncated_normal, untruncated_normal, uniform, normal };
  static constexpr std::array<std::string_view, 4> names{"truncated_normal", "untruncated_normal", "uniform", "normal"};
  static constexpr std::string_view what = "distribution";
};
using Distribution = Choice<DistributionSet>;

struct VarianceScalingOptions {
  double scale = 1;
  FanMode mode = FanMode::fan_in;
  Distribution distribution = Distribution::truncated_normal;
  Seed seed{};
  /// Unless both are given, the inputs and outputs are the last two axes, each times the axes before those.
  Axes input_axes{};
  Axes output_axes{};
};
/// Draws with a variance of `scale` over the number of connections that `mode` counts.
class VarianceScaling : public Initializer {
 public:
  explicit VarianceScaling(const VarianceScalingOptions& options = {});

  /// One that draws the same numbers, and counts along these axes unless it has its own.
  Handle<VarianceScaling> with_default_axes(const Axes& input_axes, const Axes& output_axes) const;

 protected:
  VarianceScaling(Arguments arguments, const VarianceScalingOptions& options);

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  VarianceScalingOptions options_;
  Tensor seed_;
};
Handle<VarianceScaling> variance_scaling(const VarianceScalingOptions& options = {});

struct FanOptions {
  Seed seed{};
  Axes input_axes{};
  Axes output_axes{};
};
struct GlorotNormal : VarianceScaling {
  explicit GlorotNormal(const FanOptions& options = {});
};
Handle<GlorotNormal> glorot_normal(const FanOptions& options = {});
struct GlorotUniform : VarianceScaling {
  explicit GlorotUniform(const FanOptions& options = {});
};
Handle<GlorotUniform> glorot_uniform(const FanOptions& options = {});
struct HeNormal : VarianceScaling {
  explicit HeNormal(const FanOptions& options = {});
};
Handle<HeNormal> he_normal(const FanOptions& options = {});
struct HeUniform : VarianceScaling {
  explicit HeUniform(const FanOptions& options = {});
};
Handle<HeUniform> he_uniform(const FanOptions& options = {});
struct LecunNormal : VarianceScaling {
  explicit LecunNormal(const FanOptions& options = {});
};
Handle<LecunNormal> lecun_normal(const FanOptions& options = {});
struct LecunUniform : VarianceScaling {
  explicit LecunUniform(const FanOptions& options = {});
};
Handle<LecunUniform> lecun_uniform(const FanOptions& options = {});

}  // namespace initializers
}  // namespace tfcpp::keras
