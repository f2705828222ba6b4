#pragma once

#include "kernels/epilogue.h"
#include "kernels/window.h"

namespace tfcpp::kernels {

/// The side of the tile with which Winograd's algorithm should be fastest, or 0 if the direct way is.
int winograd_tile(const Window& window, std::int64_t filters, const ProductOptions& options, int largest = 4);

/// The transforms would spread NaN and infinity over a whole tile, so such a result is made again by `direct`.
Kernel winograd_convolution(const Window& window, std::int64_t filters, int tile, const ProductOptions& options,
                            Kernel direct);

/// Inputs: images, unused, the output's gradient. `direct` is called for only if it is needed.
Kernel winograd_filter_gradient(const Window& window, std::int64_t filters, int tile, int threads,
                                std::function<Kernel()> direct);

}  // namespace tfcpp::kernels
