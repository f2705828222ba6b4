// Convolutions, pools, and the other ops on the spatial axes.
#include "ops/nn/window.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::nn {
namespace {

using Slide = std::function<Tensor(const Tensor& input, const Window& window)>;

Lengths lengths_with_rank(const Tensor& x, int rank) {
  x.set_shape(x.shape().with_rank(rank));
  return lengths_of(x);
}

Lengths window_size(const Tensor& filters, const Layout& layout) {
  const Lengths lengths = lengths_with_rank(filters, layout.op_rank() + 2);
  return {lengths.begin(), lengths.end() - 2};
}

/// Runs an op on blocks, for the dilations or the amounts of padding that its kernel lacks.
Tensor on_blocks(const Slide& slide, const Tensor& x, const Window& window, const Lengths& size,
                 const std::string& name) {
  const Blocks blocks(window, lengths_with_rank(x, static_cast<int>(size.size()) + 2), size);
  return named(blocks.join_output(slide(blocks.split_input(x), blocks.window())), name);
}

Tensor convolve(int rank, const Tensor& input, const Tensor& given_filters, const WindowOptions& options) {
  const Layout layout(rank, options.data_format);
  const Window window(layout, options.strides, options.padding, options.dilations);
  const Tensor filters = layout.filters(given_filters);
  return layout.apply(input, options.name, [&](const Tensor& x, const std::string& name) {
    if (rank < 3) {
      return raw_ops::Conv2D(x, filters, window.strides, window.padding,
                             {.explicit_paddings = window.amounts, .dilations = window.dilations, .name = name});
    }
    if (!window.is_dilated() && window.amounts.empty())
      return raw_ops::Conv3D(x, filters, window.strides, window.padding, {.name = name});
    const auto slide = [&](const Tensor& y, const Window& w) {
      return raw_ops::Conv3D(y, filters, w.strides, w.padding);
    };
    return on_blocks(slide, x, window, window_size(filters, layout), name);
  });
}

WindowOptions with_window(const Extents& strides, const WindowPadding& padding, const ConvOptions& options) {
  return {strides, padding, options.data_format, options.dilations, options.name};
}

Tensor convolve_back(int rank, const Tensor& input, const Tensor& given_filters, const Sizes& output_shape,
                     const Extents& strides, const ConvTransposeOptions& options) {
  const Layout layout(rank, options.data_format);
  const Window window(layout, strides, options.padding, options.dilations);
  const Tensor filters = layout.filters(given_filters);
  if (!output_shape.tensor().shape().is_compatible_with({rank + 2}) || input.rank() > rank + 2) {
    throw InvalidArgumentError("Expected the input and output_shape to have ", rank + 2, " axes, got shape ",
                               input.shape(), " and ", output_shape.tensor().size(), " sizes");
  }
  output_shape.tensor().set_shape({rank + 2});
  const Lengths result = layout.arranged<Length>(unpack_lengths(output_shape.tensor()), 1);

  const auto slide = [&](const Lengths& lengths, const Tensor& x, const Window& w, const std::string& name) {
    const Tensor sizes = pack_lengths(lengths);
    if (rank == 3) return raw_ops::Conv3DBackpropInputV2(sizes, filters, x, w.strides, w.padding, {.name = name});
    return raw_ops::Conv2DBackpropInput(sizes, filters, x, w.strides, w.padding,
                                        {.explicit_paddings = w.amounts, .name = name});
  };
  return layout.apply(input, options.name, [&](const Tensor& x, const std::string& name) {
    if (!window.is_dilated() && (rank < 3 || window.amounts.empty()))
      return with_lengths(slide(result, x, window, name), result);
    const Blocks blocks(window, result, window_size(filters, layout));
    const Tensor spread = slide(blocks.input_shape(), blocks.split_output(x), blocks.window(), "");
    return named(with_lengths(blocks.join_input(spread), result), name);
  });
}

Tensor pool_over(int rank, PoolingType type, const Tensor& input, const Extents& ksize, const WindowOptions& options) {
  const Layout layout(rank, options.data_format);
  const Window window(layout, options.strides, options.padding, options.dilations);
  const Ints size = layout.window(ksize, "ksize");
  const bool is_max = type == PoolingType::max;
  if (!window.amounts.empty() && (!is_max || rank == 3))
    throw InvalidArgumentError("Only a maximum over one or two axes takes amounts of padding. Use SAME or VALID");
  if (window.is_dilated() && window.padding != "VALID")
    throw InvalidArgumentError("pool: dilations above 1 need VALID padding");

  const auto slide = [&](const Tensor& x, const Window& w, const std::string& name = "") {
    if (rank == 3 && is_max) return raw_ops::MaxPool3D(x, size, w.strides, w.padding, {.name = name});
    if (rank == 3) return raw_ops::AvgPool3D(x, size, w.strides, w.padding, {.name = name});
    if (is_max) return raw_ops::MaxPool(x, size, w.strides, w.padding, {.explicit_paddings = w.amounts, .name = name});
    return raw_ops::AvgPool(x, size, w.strides, w.padding, {.name = name});
  };
  return layout.apply(input, options.name, [&](const Tensor& x, const std::string& name) {
    return window.is_dilated() ? on_blocks(slide, x, window, {size.begin() + 1, size.end() - 1}, name)
                               : slide(x, window, name);
  });
}

WindowOptions with_window(const Extents& strides, const WindowPadding& padding, const FormatOptions& options) {
  return {strides, padding, options.data_format, 1, options.name};
}

int spatial_rank(const Tensor& x, const char* function) { return known_rank(x, function) - 2; }

}  // namespace

Tensor conv1d(const Tensor& input, const Tensor& filters, const Extents& stride, const WindowPadding& padding,
              const ConvOptions& options) {
  return convolve(1, input, filters, with_window(stride, padding, options));
}

Tensor conv2d(const Tensor& input, const Tensor& filters, const Extents& strides, const WindowPadding& padding,
              const ConvOptions& options) {
  return convolve(2, input, filters, with_window(strides, padding, options));
}

Tensor conv3d(const Tensor& input, const Tensor& filters, const Extents& strides, const WindowPadding& padding,
              const ConvOptions& options) {
  return convolve(3, input, filters, with_window(strides, padding, options));
}

Tensor convolution(const Tensor& input, const Tensor& filters, const WindowOptions& options) {
  return convolve(spatial_rank(filters, "convolution"), input, filters, options);
}

Tensor atrous_conv2d(const Tensor& value, const Tensor& filters, const Extents& rate, const WindowPadding& padding,
                     const NameOptions& options) {
  return conv2d(value, filters, 1, padding, {.dilations = rate, .name = options.name});
}

Tensor depthwise_conv2d(const Tensor& input, const Tensor& filter, const Extents& strides, const WindowPadding& padding,
                        const ConvOptions& options) {
  const Layout layout(2, options.data_format);
  const Window window(layout, strides, padding, options.dilations);
  const auto slide = [&](const Tensor& x, const Window& w, const std::string& name = "") {
    return raw_ops::DepthwiseConv2dNative(x, filter, w.strides, w.padding,
                                          {.explicit_paddings = w.amounts, .name = name});
  };
  return layout.apply(input, options.name, [&](const Tensor& x, const std::string& name) {
    return window.is_dilated() ? on_blocks(slide, x, window, window_size(filter, layout), name)
                               : slide(x, window, name);
  });
}

Tensor separable_conv2d(const Tensor& input, const Tensor& depthwise_filter, const Tensor& pointwise_filter,
                        const Extents& strides, const WindowPadding& padding, const ConvOptions& options) {
  if (!pointwise_filter.shape().is_compatible_with({1, 1, -1, -1}))
    throw InvalidArgumentError("separable_conv2d: expected a pointwise filter of 1 by 1, got ",
                               pointwise_filter.shape());
  const Tensor spread =
      depthwise_conv2d(input, depthwise_filter, strides, padding, {options.data_format, options.dilations});
  return conv2d(spread, pointwise_filter, 1, Padding::valid,
                {.data_format = options.data_format, .name = options.name});
}

Tensor conv1d_transpose(const Tensor& input, const Tensor& filters, const Sizes& output_shape, const Extents& strides,
                        const ConvTransposeOptions& options) {
  return convolve_back(1, input, filters, output_shape, strides, options);
}

Tensor conv2d_transpose(const Tensor& input, const Tensor& filters, const Sizes& output_shape, const Extents& strides,
                        const ConvTransposeOptions& options) {
  return convolve_back(2, input, filters, output_shape, strides, options);
}

Tensor conv3d_transpose(const Tensor& input, const Tensor& filters, const Sizes& output_shape, const Extents& strides,
                        const ConvTransposeOptions& options) {
  return convolve_back(3, input, filters, output_shape, strides, options);
}

Tensor conv_transpose(const Tensor& input, const Tensor& filters, const Sizes& output_shape, const Extents& strides,
                      const ConvTransposeOptions& options) {
  return convolve_back(spatial_rank(filters, "conv_transpose"), input, filters, output_shape, strides, options);
}

Tensor max_pool(const Tensor& input, const Extents& ksize, const Extents& strides, const WindowPadding& padding,
                const FormatOptions& options) {
  return pool(input, ksize, PoolingType::max, with_window(strides, padding, options));
}

Tensor max_pool1d(const Tensor& input, const Extents& ksize, const Extents& strides, const WindowPadding& padding,
                  const FormatOptions& options) {
  return pool_over(1, PoolingType::max, input, ksize, with_window(strides, padding, options));
}

Tensor max_pool2d(const Tensor& input, const Extents& ksize, const Extents& strides, const WindowPadding& padding,
                  const FormatOptions& options) {
  return pool_over(2, PoolingType::max, input, ksize, with_window(strides, padding, options));
}

Tensor max_pool3d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const FormatOptions& options) {
  return pool_over(3, PoolingType::max, input, ksize, with_window(strides, padding, options));
}

Tensor avg_pool(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                const FormatOptions& options) {
  return pool(input, ksize, PoolingType::avg, with_window(strides, padding, options));
}

Tensor avg_pool1d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const FormatOptions& options) {
  return pool_over(1, PoolingType::avg, input, ksize, with_window(strides, padding, options));
}

Tensor avg_pool2d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const FormatOptions& options) {
  return pool_over(2, PoolingType::avg, input, ksize, with_window(strides, padding, options));
}

Tensor avg_pool3d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const FormatOptions& options) {
  return pool_over(3, PoolingType::avg, input, ksize, with_window(strides, padding, options));
}

Tensor pool(const Tensor& input, const Extents& window_shape, PoolingType pooling_type, const WindowOptions& options) {
  return pool_over(spatial_rank(input, "pool"), pooling_type, input, window_shape, options);
}

PoolWithArgmax max_pool_with_argmax(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                                    const ArgmaxPoolOptions& options) {
  const Layout layout(2, DataFormat::nhwc);
  const auto [output, argmax] =
      raw_ops::MaxPoolWithArgmax(input, layout.window(ksize, "ksize"), layout.window(strides, "strides"),
                                 padding.name(), {options.output_dtype, options.include_batch_in_index, options.name});
  return {output, argmax};
}

Tensor dilation2d(const Tensor& input, const Tensor& filters, const Extents& strides, Padding padding,
                  const ConvOptions& options) {
  const Layout layout(2, options.data_format);
  const Window window(layout, strides, padding, options.dilations);
  return layout.apply(input, options.name, [&](const Tensor& x, const std::string& name) {
    return raw_ops::Dilation2D(x, filters, window.strides, window.dilations, window.padding, {name});
  });
}

Tensor erosion2d(const Tensor& value, const Tensor& filters, const Extents& strides, Padding padding,
                 const ConvOptions& options) {
  return negative(
      dilation2d(-value, reverse(filters, {0, 1}), strides, padding, {options.data_format, options.dilations}),
      {options.name});
}

Tensor depth_to_space(const Tensor& input, int block_size, const FormatOptions& options) {
  return Layout(2, options.data_format).apply(input, options.name, [&](const Tensor& x, const std::string& name) {
    return raw_ops::DepthToSpace(x, block_size, {.name = name});
  });
}

Tensor space_to_depth(const Tensor& input, int block_size, const FormatOptions& options) {
  return Layout(2, options.data_format).apply(input, options.name, [&](const Tensor& x, const std::string& name) {
    return raw_ops::SpaceToDepth(x, block_size, {.name = name});
  });
}

}  // namespace tfcpp::nn
