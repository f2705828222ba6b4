#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/keras/layers/dense.h"
#include "tfcpp/keras/layers/window.h"

namespace tfcpp::keras::layers {

/// What every convolution does around its product: the order of the axes, the bias and the activation.
class ConvolutionLayer : public KernelLayer {
 protected:
  template <class Options>
  ConvolutionLayer(const LayerSetup& setup, const Options& options, WeightOptions kernel, Window window);

  const Window& window() const { return window_; }
  /// Adds the weights before the bias, and returns the number of output channels.
  virtual std::int64_t add_kernels(std::int64_t channels) = 0;
  /// The product, with the channels last on both sides.
  virtual Tensor slide(const Tensor& inputs) const = 0;

  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  Window window_;
  ChannelOrder order_;
  ActivationFunction activation_;
  bool use_bias_;
};

struct ConvPaddingSet {
  enum Value : std::uint8_t { valid, same, causal };
  static constexpr std::array<std::string_view, 3> names{"valid", "same", "causal"};
  static constexpr std::string_view what = "padding";
};
/// A `Padding`, or for Conv1D "causal": zeros in front, so that no step sees a later one.
struct ConvPadding : Choice<ConvPaddingSet> {
  using Choice::Choice;
  ConvPadding(Padding::Value padding) : Choice(padding == Padding::same ? same : valid) {}
  ConvPadding(Padding padding) : ConvPadding(static_cast<Padding::Value>(padding)) {}
};

struct ConvOptions {
  Extents strides = 1;
  ConvPadding padding = Padding::valid;
  ChannelOrder data_format = backend::image_data_format();
  Extents dilation_rate = 1;
  /// Each group of filters sees only its share of the channels.
  std::int64_t groups = 1;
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
/// The kernel is the window, the channels of a group, and the filters.
class Conv : public ConvolutionLayer {
 protected:
  Conv(int rank, std::int64_t filters, const Extents& kernel_size, const ConvOptions& options);
  std::int64_t add_kernels(std::int64_t channels) override;
  Tensor slide(const Tensor& inputs) const override;

 private:
  std::int64_t filters_;
  std::int64_t groups_;
  bool causal_;
};

class Conv1D : public Conv {
 public:
  Conv1D(std::int64_t filters, const Extents& kernel_size, const ConvOptions& options = {})
      : Conv(1, filters, kernel_size, options) {}
};
Handle<Conv1D> conv1d(std::int64_t filters, const Extents& kernel_size, const ConvOptions& options = {});

class Conv2D : public Conv {
 public:
  Conv2D(std::int64_t filters, const Extents& kernel_size, const ConvOptions& options = {})
      : Conv(2, filters, kernel_size, options) {}
};
Handle<Conv2D> conv2d(std::int64_t filters, const Extents& kernel_size, const ConvOptions& options = {});

class Conv3D : public Conv {
 public:
  Conv3D(std::int64_t filters, const Extents& kernel_size, const ConvOptions& options = {})
      : Conv(3, filters, kernel_size, options) {}
};
Handle<Conv3D> conv3d(std::int64_t filters, const Extents& kernel_size, const ConvOptions& options = {});

struct ConvTransposeOptions {
  Extents strides = 1;
  Padding padding = Padding::valid;
  /// Chooses among the sizes that a convolution with these strides would reduce to the input's. It is below them.
  Extents output_padding = std::vector<std::int64_t>{};
  ChannelOrder data_format = backend::image_data_format();
  Extents dilation_rate = 1;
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
/// The kernel is the window, the filters and the channels.
class ConvTranspose : public ConvolutionLayer {
 protected:
  ConvTranspose(int rank, std::int64_t filters, const Extents& kernel_size, const ConvTransposeOptions& options);
  std::int64_t add_kernels(std::int64_t channels) override;
  Tensor slide(const Tensor& inputs) const override;

 private:
  std::int64_t filters_;
  /// What each axis of the result has beyond the input's size times the stride.
  std::vector<std::int64_t> surplus_;
};

class Conv1DTranspose : public ConvTranspose {
 public:
  Conv1DTranspose(std::int64_t filters, const Extents& kernel_size, const ConvTransposeOptions& options = {})
      : ConvTranspose(1, filters, kernel_size, options) {}
};
Handle<Conv1DTranspose> conv1d_transpose(std::int64_t filters, const Extents& kernel_size,
                                         const ConvTransposeOptions& options = {});

class Conv2DTranspose : public ConvTranspose {
 public:
  Conv2DTranspose(std::int64_t filters, const Extents& kernel_size, const ConvTransposeOptions& options = {})
      : ConvTranspose(2, filters, kernel_size, options) {}
};
Handle<Conv2DTranspose> conv2d_transpose(std::int64_t filters, const Extents& kernel_size,
                                         const ConvTransposeOptions& options = {});

class Conv3DTranspose : public ConvTranspose {
 public:
  Conv3DTranspose(std::int64_t filters, const Extents& kernel_size, const ConvTransposeOptions& options = {})
      : ConvTranspose(3, filters, kernel_size, options) {}
};
Handle<Conv3DTranspose> conv3d_transpose(std::int64_t filters, const Extents& kernel_size,
                                         const ConvTransposeOptions& options = {});

struct DepthwiseConvOptions {
  Extents strides = 1;
  Padding padding = Padding::valid;
  /// How many output channels each input channel gives.
  std::int64_t depth_multiplier = 1;
  ChannelOrder data_format = backend::image_data_format();
  Extents dilation_rate = 1;
  ActivationFunction activation = "linear";
  bool use_bias = true;
  Identifier<Initializer> depthwise_initializer = "glorot_uniform";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer depthwise_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint depthwise_constraint{};
  OptionalConstraint bias_constraint{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Convolves each channel alone. The kernel is the window, the channels and the multiplier.
class DepthwiseConv : public ConvolutionLayer {
 protected:
  DepthwiseConv(int rank, const Extents& kernel_size, const DepthwiseConvOptions& options);
  std::int64_t add_kernels(std::int64_t channels) override;
  Tensor slide(const Tensor& inputs) const override;

 private:
  std::int64_t multiplier_;
};

class DepthwiseConv1D : public DepthwiseConv {
 public:
  explicit DepthwiseConv1D(const Extents& kernel_size, const DepthwiseConvOptions& options = {})
      : DepthwiseConv(1, kernel_size, options) {}
};
Handle<DepthwiseConv1D> depthwise_conv1d(const Extents& kernel_size, const DepthwiseConvOptions& options = {});

class DepthwiseConv2D : public DepthwiseConv {
 public:
  explicit DepthwiseConv2D(const Extents& kernel_size, const DepthwiseConvOptions& options = {})
      : DepthwiseConv(2, kernel_size, options) {}
};
Handle<DepthwiseConv2D> depthwise_conv2d(const Extents& kernel_size, const DepthwiseConvOptions& options = {});

struct SeparableConvOptions {
  Extents strides = 1;
  Padding padding = Padding::valid;
  ChannelOrder data_format = backend::image_data_format();
  Extents dilation_rate = 1;
  std::int64_t depth_multiplier = 1;
  ActivationFunction activation = "linear";
  bool use_bias = true;
  Identifier<Initializer> depthwise_initializer = "glorot_uniform";
  Identifier<Initializer> pointwise_initializer = "glorot_uniform";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer depthwise_regularizer{};
  OptionalRegularizer pointwise_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint depthwise_constraint{};
  OptionalConstraint pointwise_constraint{};
  OptionalConstraint bias_constraint{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// A depthwise convolution, and then one with a window of size 1 that mixes the channels.
class SeparableConv : public ConvolutionLayer {
 public:
  /// Each throws if the layer is not built.
  const Variable& depthwise_kernel() const;
  const Variable& pointwise_kernel() const { return kernel(); }

 protected:
  SeparableConv(int rank, std::int64_t filters, const Extents& kernel_size, const SeparableConvOptions& options);
  std::int64_t add_kernels(std::int64_t channels) override;
  Tensor slide(const Tensor& inputs) const override;

 private:
  /// `depthwise` comes resolved, since it draws its seed before the initializers of the base do.
  SeparableConv(int rank, std::int64_t filters, const Extents& kernel_size, const SeparableConvOptions& options,
                const Handle<Initializer>& depthwise);

  std::int64_t filters_;
  std::int64_t multiplier_;
  WeightOptions depthwise_options_;
  std::optional<Variable> depthwise_;
};

class SeparableConv1D : public SeparableConv {
 public:
  SeparableConv1D(std::int64_t filters, const Extents& kernel_size, const SeparableConvOptions& options = {})
      : SeparableConv(1, filters, kernel_size, options) {}
};
Handle<SeparableConv1D> separable_conv1d(std::int64_t filters, const Extents& kernel_size,
                                         const SeparableConvOptions& options = {});

class SeparableConv2D : public SeparableConv {
 public:
  SeparableConv2D(std::int64_t filters, const Extents& kernel_size, const SeparableConvOptions& options = {})
      : SeparableConv(2, filters, kernel_size, options) {}
};
Handle<SeparableConv2D> separable_conv2d(std::int64_t filters, const Extents& kernel_size,
                                         const SeparableConvOptions& options = {});

}  // namespace tfcpp::keras::layers
