#pragma once

#include "kernels/kernel.h"
#include "kernels/window.h"

namespace tfcpp::kernels {

Kernel max_pool(const Window& window, int threads);
Kernel average_pool(const Window& window, int threads);

/// Inputs: the pool's input, its output, and that output's gradient. The first greatest element takes the gradient.
/// With `after_relu`, the images are the result of a ReLU, and the gradient goes through that too.
Kernel max_pool_gradient(const Window& window, bool after_relu, int threads);
/// The same without the zeros. Its outputs are each window's gradient, and as int32 the pixel that this goes to. An
/// image has at most `kMostWinnerPixels`.
Kernel max_pool_winners(const Window& window, bool after_relu, int threads);
inline constexpr std::int64_t kMostWinnerPixels = 1 << 20;

}  // namespace tfcpp::kernels
