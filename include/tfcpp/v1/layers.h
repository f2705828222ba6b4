#pragma once

#include <cstdint>
#include <string>

#include "tfcpp/graph/graph.h"
#include "tfcpp/keras/activations.h"
#include "tfcpp/keras/settings.h"
#include "tfcpp/v1/variable_scope.h"

/// Layers as functions. Each gets its variables from a variable scope: `name`, or else "dense", then "dense_1". With
/// `reuse`, an unnamed one is always the first. An unset initializer is that of `get_variable`.
namespace tfcpp::v1::layers {

struct DenseOptions {
  keras::ActivationFunction activation = "linear";
  bool use_bias = true;
  Initializer kernel_initializer{};
  Initializer bias_initializer = zeros_initializer();
  bool trainable = true;
  std::string name{};
  Reuse reuse = false;
};
Tensor dense(const Tensor& inputs, std::int64_t units, const DenseOptions& options = {});

struct Conv2DOptions {
  Extents strides = 1;
  Padding padding = Padding::valid;
  keras::ChannelOrder data_format = keras::ChannelOrder::channels_last;
  Extents dilation_rate = 1;
  keras::ActivationFunction activation = "linear";
  bool use_bias = true;
  Initializer kernel_initializer{};
  Initializer bias_initializer = zeros_initializer();
  bool trainable = true;
  std::string name{};
  Reuse reuse = false;
};
Tensor conv2d(const Tensor& inputs, std::int64_t filters, const Extents& kernel_size,
              const Conv2DOptions& options = {});

struct MaxPooling2DOptions {
  Padding padding = Padding::valid;
  keras::ChannelOrder data_format = keras::ChannelOrder::channels_last;
  std::string name{};
};
Tensor max_pooling2d(const Tensor& inputs, const Extents& pool_size, const Extents& strides,
                     const MaxPooling2DOptions& options = {});

struct FlattenOptions {
  std::string name{};
  keras::ChannelOrder data_format = keras::ChannelOrder::channels_last;
};
Tensor flatten(const Tensor& inputs, const FlattenOptions& options = {});

struct BatchNormalizationOptions {
  int axis = -1;
  double momentum = 0.99;
  double epsilon = 1e-3;
  bool center = true;
  bool scale = true;
  Initializer beta_initializer = zeros_initializer();
  Initializer gamma_initializer = ones_initializer();
  Initializer moving_mean_initializer = zeros_initializer();
  Initializer moving_variance_initializer = ones_initializer();
  /// A bool, or a scalar tensor such as a placeholder.
  Operand training = false;
  bool trainable = true;
  std::string name{};
  Reuse reuse = false;
};
/// In a graph, the moving statistics change only when the ops that it adds to `GraphKeys::UPDATE_OPS` are run.
Tensor batch_normalization(const Tensor& inputs, const BatchNormalizationOptions& options = {});

/// The collection `GraphKeys::UPDATE_OPS`, in the form that `control_dependencies` and `group` take.
GraphElements get_update_ops(const CollectionOptions& options = {});

}  // namespace tfcpp::v1::layers
