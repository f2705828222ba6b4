#pragma once

#include "kernels/epilogue.h"
#include "kernels/window.h"

/// Inputs come in the order of TensorFlow's ops. A filter is height, width, input channels, output channels.
namespace tfcpp::kernels {

/// Inputs: images, filter. Each of `groups` equal parts of the channels has its own part of the filters.
Kernel convolution(const Window& window, std::int64_t filters, std::int64_t groups, const ProductOptions& options);
/// Inputs: images, and a filter with one number for each tap and channel.
Kernel depthwise_convolution(const Window& window, const ProductOptions& options);

/// Inputs: unused, filter, the output's gradient.
Kernel convolution_input_gradient(const Window& window, std::int64_t filters, int threads);
/// Inputs: images, unused, the output's gradient.
Kernel convolution_filter_gradient(const Window& window, std::int64_t filters, int threads);

}  // namespace tfcpp::kernels
