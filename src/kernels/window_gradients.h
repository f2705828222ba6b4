#pragma once

#include "kernels/kernel.h"
#include "kernels/window.h"

/// The gradients of ops that slide a window over each channel by itself. The arriving gradient is the last input.
namespace tfcpp::kernels {

/// Inputs: the images' shape and the gradient.
Kernel average_pool_gradient(const Window& window, int threads);
/// Inputs: the images' shape, the filter and the gradient.
Kernel depthwise_input_gradient(const Window& window, int threads);
/// Inputs: the images, the filter's shape and the gradient.
Kernel depthwise_filter_gradient(const Window& window, int threads);

}  // namespace tfcpp::kernels
