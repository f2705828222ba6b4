#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/keras/layers/dense.h"

/// Images are laid out as batch, height, width, channels.
namespace tfcpp::keras::layers {

struct Conv2DOptions {
  Extents strides = 1;
  Padding padding = Padding::valid;
  ActivationFunction activation = "linear";
  bool use_bias = true;
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint bias_constraint{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
class Conv2D : public KernelLayer {
 public:
  Conv2D(std::int64_t filters, const Extents& kernel_size, const Conv2DOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::int64_t filters_;
  std::vector<std::int64_t> kernel_size_;
  std::vector<std::int64_t> strides_;
  Padding padding_;
  bool use_bias_;
};
Handle<Conv2D> conv2d(std::int64_t filters, const Extents& kernel_size, const Conv2DOptions& options = {});

struct Pooling2DOptions {
  /// Empty, it is the pool's size.
  Extents strides = std::vector<std::int64_t>{};
  Padding padding = Padding::valid;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
class MaxPooling2D : public Layer {
 public:
  explicit MaxPooling2D(const Extents& pool_size = 2, const Pooling2DOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::vector<std::int64_t> pool_size_;
  std::vector<std::int64_t> strides_;
  Padding padding_;
};
Handle<MaxPooling2D> max_pooling2d(const Extents& pool_size = 2, const Pooling2DOptions& options = {});

struct GlobalPoolingOptions {
  bool keepdims = false;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
class GlobalAveragePooling2D : public Layer {
 public:
  explicit GlobalAveragePooling2D(const GlobalPoolingOptions& options = {})
      : Layer({.name = options.name}), keepdims_(options.keepdims) {}

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  bool keepdims_;
};
Handle<GlobalAveragePooling2D> global_average_pooling2d(const GlobalPoolingOptions& options = {});

}  // namespace tfcpp::keras::layers
