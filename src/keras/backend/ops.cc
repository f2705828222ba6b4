// The ops of keras.backend, on those of the layers and the losses.
#include "keras/layers/spatial_axes.h"
#include "keras/support/checks.h"
#include "keras/support/tensors.h"
#include "tfcpp/keras/backend.h"
#include "tfcpp/keras/losses.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras::backend {

Tensor placeholder(const PlaceholderOptions& options) {
  const Shape shape = options.ndim ? options.shape.with_rank(*options.ndim) : options.shape;
  return tfcpp::placeholder(options.dtype, shape, {options.name});
}

Tensor mean(const Tensor& x, const ReduceOptions& options) {
  return reduce_mean(x.dtype() == bool_ ? cast(x, floatx()) : x, options);
}

Tensor reverse(const Tensor& x, const Axes& axes) { return tfcpp::reverse(x, axes); }

Tensor repeat_elements(const Tensor& x, std::int64_t rep, int axis) {
  layers::require_int32({require_positive(rep, "repeat_elements's rep")}, "rep");
  return x.shape().has_rank() ? layers::repeat_along(x, axis, rep) : repeat(x, rep, {.axis = axis});
}

Tensor concatenate(const std::vector<Tensor>& tensors, const ConcatenateOptions& options) {
  return concat(tensors, options.axis);
}

Tensor spatial_2d_padding(const Tensor& x, const SpatialPaddingOptions& options) {
  return layers::pad_with_zeros(x, options.padding.expand(2, "padding"), options.data_format);
}

Tensor resize_images(const Tensor& x, std::int64_t height_factor, std::int64_t width_factor, ChannelOrder data_format,
                     const ResizeImagesOptions& options) {
  const auto factors = Extents{height_factor, width_factor}.expand(2, "resize_images's factors");
  layers::require_int32(factors, "resize_images's factors");
  return layers::enlarge(x, factors, data_format, options.interpolation);
}

Tensor conv2d_transpose(const Tensor& x, const Tensor& kernel, const Sizes& output_shape,
                        const Conv2DTransposeOptions& options) {
  const Tensor& given = output_shape.tensor();
  const bool lacks_batch = !given.is_symbolic() && given.dtype() == int32 && given.shape() == Shape{4} &&
                           given.values<std::int32_t>()[0] < 0;
  const bool is_first = options.data_format == ChannelOrder::channels_first;
  return nn::conv2d_transpose(x, kernel, lacks_batch ? Sizes{shape(x)[0], given[slice(1, none)]} : output_shape,
                              options.strides,
                              {.padding = options.padding,
                               .data_format = is_first ? nn::DataFormat::channels_first : nn::DataFormat::channels_last,
                               .dilations = options.dilation_rate});
}

Tensor binary_crossentropy(const Tensor& target, const Tensor& output, const BinaryCrossentropyOptions& options) {
  // The loss takes a mean over the last axis, so each element gets its own. That would make it forget its logits.
  const Tensor logits = remembered_logits(output, "sigmoid");
  return losses::binary_crossentropy(expand_dims(target, -1), expand_dims(logits.defined() ? logits : output, -1),
                                     {.from_logits = options.from_logits || logits.defined()});
}

Tensor categorical_crossentropy(const Tensor& target, const Tensor& output, const CrossentropyOptions& options) {
  return losses::categorical_crossentropy(target, output, {.from_logits = options.from_logits, .axis = options.axis});
}

Tensor sparse_categorical_crossentropy(const Tensor& target, const Tensor& output,
                                       const SparseCrossentropyOptions& options) {
  return losses::sparse_categorical_crossentropy(
      target, output, {.from_logits = options.from_logits, .ignore_class = options.ignore_class, .axis = options.axis});
}

}  // namespace tfcpp::keras::backend
