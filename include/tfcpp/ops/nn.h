#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tfcpp/core/options.h"
#include "tfcpp/ops/math.h"

/// Images are laid out as batch, height, width, channels.
namespace tfcpp::nn {

using math::sigmoid;
using math::softplus;
using math::tanh;

Tensor relu(const Tensor& features, const NameOptions& options = {});
Tensor relu6(const Tensor& features, const NameOptions& options = {});
/// Adds a vector along the last axis.
Tensor bias_add(const Tensor& value, const Tensor& bias, const NameOptions& options = {});

struct SoftmaxOptions {
  int axis = -1;
  std::string name{};
};
Tensor softmax(const Tensor& logits, const SoftmaxOptions& options = {});
Tensor log_softmax(const Tensor& logits, const SoftmaxOptions& options = {});

/// The loss of each row of `logits`, whose last axis is the classes, against a distribution over them.
Tensor softmax_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits, const NameOptions& options = {});
/// The same against class numbers. A label out of range is an error.
Tensor sparse_softmax_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits,
                                                const NameOptions& options = {});
Tensor sigmoid_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits, const NameOptions& options = {});

struct Conv2DOptions {
  Extents dilations = 1;
  std::string name{};
};
/// `filters` is height, width, input channels, output channels. A window is 1, 2 or 4 numbers, as in Python.
Tensor conv2d(const Tensor& input, const Tensor& filters, const Extents& strides, Padding padding,
              const Conv2DOptions& options = {});
Tensor max_pool2d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const NameOptions& options = {});
Tensor avg_pool2d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const NameOptions& options = {});

struct DropoutOptions {
  std::optional<std::int64_t> seed{};
  std::string name{};
};
/// Zeroes each element with probability `rate`, and scales the rest to keep the mean.
Tensor dropout(const Tensor& x, double rate, const DropoutOptions& options = {});

}  // namespace tfcpp::nn
