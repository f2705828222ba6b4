#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/keras/activations.h"
#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

using keras::Layer;

/// The base of layers that apply a kernel along the last axis, and then a bias and an activation.
class KernelLayer : public Layer {
 protected:
  template <class Options>
  explicit KernelLayer(const Options& options)
      : Layer({options.trainable, options.name}),
        activation_(options.activation),
        use_bias_(options.use_bias),
        kernel_initializer_(options.kernel_initializer.resolve()),
        bias_initializer_(options.bias_initializer.resolve()) {}

  /// Makes a kernel of shape `window`, input channels, `outputs`, and a bias for it.
  void build_kernel(std::vector<std::int64_t> window, const Shape& input_shape, std::int64_t outputs);
  virtual Tensor apply_kernel(const Tensor& inputs, const Tensor& kernel) const = 0;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  ActivationFunction activation_;
  bool use_bias_;
  Handle<Initializer> kernel_initializer_;
  Handle<Initializer> bias_initializer_;
  std::optional<Variable> kernel_;
  std::optional<Variable> bias_;
};

struct DenseOptions {
  ActivationFunction activation = "linear";
  bool use_bias = true;
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> bias_initializer = "zeros";
  bool trainable = true;
  std::string name{};
};
class Dense : public KernelLayer {
 public:
  explicit Dense(std::int64_t units, const DenseOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor apply_kernel(const Tensor& inputs, const Tensor& kernel) const override;

 private:
  std::int64_t units_;
};
Handle<Dense> dense(std::int64_t units, const DenseOptions& options = {});

class Activation : public Layer {
 public:
  explicit Activation(ActivationFunction function, const LayerOptions& options = {})
      : Layer(options), function_(std::move(function)) {}

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  ActivationFunction function_;
};
Handle<Activation> activation(const ActivationFunction& function, const LayerOptions& options = {});

struct DropoutOptions {
  Seed seed{};
  std::string name{};
};
/// In training, zeroes each element with probability `rate` and scales the rest to keep the mean.
class Dropout : public Layer {
 public:
  explicit Dropout(double rate, const DropoutOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  double rate_;
  std::optional<SeedGenerator> seeds_;
};
Handle<Dropout> dropout(double rate, const DropoutOptions& options = {});

/// Makes each sample a vector.
class Flatten : public Layer {
 public:
  using Layer::Layer;

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;
};
Handle<Flatten> flatten(const LayerOptions& options = {});

struct RescalingOptions {
  double offset = 0;
  std::string name{};
};
/// `inputs * scale + offset`.
class Rescaling : public Layer {
 public:
  explicit Rescaling(double scale, const RescalingOptions& options = {})
      : Layer({.name = options.name}), scale_(scale), offset_(options.offset) {}

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  double scale_;
  double offset_;
};
Handle<Rescaling> rescaling(double scale, const RescalingOptions& options = {});

/// The sum of a list of tensors. Their shapes broadcast behind the batch axis.
class Add : public Layer {
 public:
  using Layer::Layer;

 protected:
  Tensor call_list(const std::vector<Tensor>& inputs, const CallOptions& options) override;
};
Handle<Add> add(const LayerOptions& options = {});

}  // namespace tfcpp::keras::layers
