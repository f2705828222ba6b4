#pragma once

#include <cstdint>
#include <vector>

#include "tfcpp/keras/layers/window.h"
#include "tfcpp/ops/array.h"

/// Convolutions over one to three axes, with the channels last. A kernel begins with the window's axes.
namespace tfcpp::keras::layers {

/// Checks the arguments and gives each a number for each of `rank` axes. `size_name` is Python's for `size`.
Window make_window(int rank, const Extents& size, const Extents& strides, Padding padding,
                   const Extents& dilation_rate = 1, std::string_view size_name = "kernel_size");
/// Throws if `inputs` are known to leave no result.
void require_window_fits(const Tensor& inputs, const Window& window);

/// In groups, if the kernel has a fraction of the channels.
Tensor convolve(const Tensor& inputs, const Tensor& kernel, const Window& window);
Tensor convolve_depthwise(const Tensor& inputs, const Tensor& kernel, const Window& window);
/// Each axis of the result is that of `inputs` times its stride, plus its `surplus`.
Tensor convolve_transposed(const Tensor& inputs, const Tensor& kernel, const Window& window,
                           const std::vector<std::int64_t>& surplus);

}  // namespace tfcpp::keras::layers
