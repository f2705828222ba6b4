#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tfcpp/keras/activations.h"
#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

/// The base of layers that apply a kernel, and then a bias and an activation.
class KernelLayer : public Layer {
 public:
  /// Each throws if the layer is not built, or has none.
  const Variable& kernel() const;
  const Variable& bias() const;

 protected:
  /// `kernel` has the kernel's initializer, regularizer and constraint.
  template <class Options>
  KernelLayer(const LayerSetup& setup, const Options& options, WeightOptions kernel)
      : Layer(setup), activation_(options.activation), kernel_options_(std::move(kernel)) {
    bias_options_ = {.initializer = options.bias_initializer,
                     .regularizer = options.bias_regularizer,
                     .constraint = options.bias_constraint,
                     .name = "bias"};
    resolve_options();
  }
  template <class Options>
  KernelLayer(const LayerSetup& setup, const Options& options)
      : KernelLayer(setup, options,
                    {.initializer = options.kernel_initializer,
                     .regularizer = options.kernel_regularizer,
                     .constraint = options.kernel_constraint,
                     .name = "kernel"}) {}

  void add_kernel(const Shape& shape) { kernel_ = add_weight(shape, kernel_options_); }
  /// For a kernel whose inputs and outputs are not its last two axes.
  void add_kernel(const Shape& shape, const Axes& input_axes, const Axes& output_axes);
  void add_bias(const Shape& shape) { bias_ = add_weight(shape, bias_options_); }
  /// Adds the bias along the last axes, if there is one, and applies the activation.
  Tensor finish(const Tensor& product) const;

 private:
  /// Python draws the initializers' seeds on construction, and adopts an activation that is a layer.
  void resolve_options();

  ActivationFunction activation_;
  WeightOptions kernel_options_;
  WeightOptions bias_options_;
  std::optional<Variable> kernel_;
  std::optional<Variable> bias_;
};

struct DenseOptions {
  ActivationFunction activation = "linear";
  bool use_bias = true;
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint bias_constraint{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
class Dense : public KernelLayer {
 public:
  explicit Dense(std::int64_t units, const DenseOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::int64_t units_;
  bool use_bias_;
};
Handle<Dense> dense(std::int64_t units, const DenseOptions& options = {});

}  // namespace tfcpp::keras::layers
