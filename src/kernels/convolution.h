#pragma once

#include "kernels/kernel.h"
#include "kernels/window.h"

/// Inputs come in the order of TensorFlow's ops. A filter is height, width, input channels, output channels.
namespace tfcpp::kernels {

/// Inputs: images, filter.
Kernel convolution(const Window& window, std::int64_t filters, int threads);
/// Inputs: unused, filter, the output's gradient.
Kernel convolution_input_gradient(const Window& window, std::int64_t filters, int threads);
/// Inputs: images, unused, the output's gradient.
Kernel convolution_filter_gradient(const Window& window, std::int64_t filters, int threads);

}  // namespace tfcpp::kernels
