#pragma once

#include "kernels/kernel.h"
#include "kernels/window.h"

/// The gradients of any convolution, by oneDNN. Their inputs are as in convolution.h.
namespace tfcpp::kernels {

Kernel onednn_input_gradient(const Window& window, std::int64_t filters, int threads);
Kernel onednn_filter_gradient(const Window& window, std::int64_t filters, int threads);

}  // namespace tfcpp::kernels
