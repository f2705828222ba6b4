#include "keras/layers/convolve.h"

#include <algorithm>

#include "keras/layers/spatial_axes.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras::layers {

Window make_window(int rank, const Extents& size, const Extents& strides, Padding padding, const Extents& dilation_rate,
                   std::string_view size_name) {
  Window window{size.expand(rank, size_name), strides.expand(rank, "strides"), padding,
                dilation_rate.expand(rank, "dilation_rate")};
  for (const auto* list : {&window.size, &window.strides, &window.dilation_rate}) require_int32(*list, "a window");
  return window;
}

void require_window_fits(const Tensor& inputs, const Window& window) {
  if (window.padding == Padding::same || inputs.rank() < window.rank() + 2) return;
  std::vector<std::int64_t> spans(window.rank());
  bool fits = true;
  for (int axis = 0; axis < window.rank(); ++axis) {
    const std::int64_t size = inputs.shape()[axis - window.rank() - 1];
    spans[axis] = window.span(axis);
    fits = fits && (size < 0 || size >= spans[axis]);
  }
  if (fits) return;
  throw InvalidArgumentError("expected inputs of at least ", detail::join(spans, " by "),
                             ". Use a smaller window, or padding \"same\"");
}

Tensor convolve(const Tensor& inputs, const Tensor& kernel, const Window& window) {
  require_window_fits(inputs, window);
  const nn::WindowOptions options{window.strides, window.padding, nn::DataFormat::channels_last, window.dilation_rate};
  const std::int64_t groups = inputs.rank() > 0 ? inputs.shape()[-1] / kernel.shape()[-2] : 1;
  if (window.rank() < 3 || groups <= 1) return nn::convolution(inputs, kernel, options);

  // Conv3D has no groups.
  std::vector<Tensor> parts = split(inputs, groups, {.axis = -1});
  const std::vector<Tensor> kernels = split(kernel, groups, {.axis = -1});
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = nn::convolution(parts[i], kernels[i], options);
  return concat(parts, -1);
}

Tensor convolve_depthwise(const Tensor& inputs, const Tensor& kernel, const Window& window) {
  require_window_fits(inputs, window);
  // The depthwise op has one stride for both axes.
  const std::int64_t stride = window.strides[0];
  if (window.rank() == 1) {
    const Tensor row = nn::depthwise_conv2d(expand_dims(inputs, -3), expand_dims(kernel, 0), stride, window.padding,
                                            {.dilations = {1, window.dilation_rate[0]}});
    return squeeze(row, {.axis = -3});
  }
  if (stride != window.strides[1] && std::ranges::max(window.dilation_rate) == 1)
    return convolve(inputs, reshape(kernel, {window.size[0], window.size[1], 1, -1}), window);
  return nn::depthwise_conv2d(inputs, kernel, window.strides, window.padding, {.dilations = window.dilation_rate});
}

Tensor convolve_transposed(const Tensor& inputs, const Tensor& kernel, const Window& window,
                           const std::vector<std::int64_t>& surplus) {
  std::vector<std::int64_t> factors = on_all_axes<std::int64_t>(window.strides, 1);
  std::vector<std::int64_t> offsets = on_all_axes<std::int64_t>(surplus, 0);
  factors.back() = 0;
  offsets.back() = kernel.shape()[-2];
  const ScaledShape result(inputs, factors, offsets);
  return result.describe(nn::conv_transpose(inputs, kernel, result.sizes(), window.strides,
                                            {.padding = window.padding, .dilations = window.dilation_rate}));
}

}  // namespace tfcpp::keras::layers
