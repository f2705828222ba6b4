#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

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

class Constant : public Initializer {
 public:
  explicit Constant(double value);

 protected:
  Constant(Arguments arguments, double value) : Initializer(std::move(arguments)), value_(value) {}

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  double value_;
};
Handle<Constant> constant(double value);

struct Zeros : Constant {
  Zeros() : Constant({}, 0) {}
};
Handle<Zeros> zeros();

struct Ones : Constant {
  Ones() : Constant({}, 1) {}
};
Handle<Ones> ones();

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

struct DistributionSet {
  enum Value : std::uint8_t { truncated_normal, untruncated_normal, uniform };
  static constexpr std::array<std::string_view, 3> names{"truncated_normal", "untruncated_normal", "uniform"};
  static constexpr std::string_view what = "distribution";
};
using Distribution = Choice<DistributionSet>;

struct VarianceScalingOptions {
  double scale = 1;
  FanMode mode = FanMode::fan_in;
  Distribution distribution = Distribution::truncated_normal;
  Seed seed{};
};
/// Draws with a variance of `scale` over the number of connections that `mode` counts.
class VarianceScaling : public Initializer {
 public:
  explicit VarianceScaling(const VarianceScalingOptions& options = {});

 protected:
  VarianceScaling(Arguments arguments, const VarianceScalingOptions& options);

 private:
  Tensor call(const Shape& shape, DType dtype) const override;

  VarianceScalingOptions options_;
  Tensor seed_;
};
Handle<VarianceScaling> variance_scaling(const VarianceScalingOptions& options = {});

struct SeedOptions {
  Seed seed{};
};
struct GlorotNormal : VarianceScaling {
  explicit GlorotNormal(const SeedOptions& options = {});
};
Handle<GlorotNormal> glorot_normal(const SeedOptions& options = {});
struct GlorotUniform : VarianceScaling {
  explicit GlorotUniform(const SeedOptions& options = {});
};
Handle<GlorotUniform> glorot_uniform(const SeedOptions& options = {});
struct HeNormal : VarianceScaling {
  explicit HeNormal(const SeedOptions& options = {});
};
Handle<HeNormal> he_normal(const SeedOptions& options = {});
struct HeUniform : VarianceScaling {
  explicit HeUniform(const SeedOptions& options = {});
};
Handle<HeUniform> he_uniform(const SeedOptions& options = {});
struct LecunNormal : VarianceScaling {
  explicit LecunNormal(const SeedOptions& options = {});
};
Handle<LecunNormal> lecun_normal(const SeedOptions& options = {});
struct LecunUniform : VarianceScaling {
  explicit LecunUniform(const SeedOptions& options = {});
};
Handle<LecunUniform> lecun_uniform(const SeedOptions& options = {});

}  // namespace initializers
}  // namespace tfcpp::keras
