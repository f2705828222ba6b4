#pragma once

#include "kernels/kernel.h"
#include "kernels/window.h"

namespace tfcpp::kernels {

Kernel max_pool(const Window& window, int threads);
Kernel average_pool(const Window& window, int threads);

/// Inputs: the pool's input, its output, and that output's gradient. The first greatest element takes the gradient.
Kernel max_pool_gradient(const Window& window, int threads);

}  // namespace tfcpp::kernels
