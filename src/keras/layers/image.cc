#include "tfcpp/keras/layers/image.h"

#include "keras/config/builtin.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras::layers {
namespace {

void require_images(const Shape& shape) {
  if (shape.rank() == 4) return;
  throw InvalidArgumentError("expected 4 axes (batch, height, width, channels), got ", shape.rank(),
                             ". Add a missing one with tf::expand_dims");
}

void require_window_fits(const Shape& shape, const std::vector<std::int64_t>& window, Padding padding) {
  require_images(shape);
  const auto too_small = [&](int axis) { return shape[axis + 1] >= 0 && shape[axis + 1] < window[axis]; };
  if (padding == Padding::same || (!too_small(0) && !too_small(1))) return;
  throw InvalidArgumentError("expected images of at least ", detail::join(window, " by "),
                             ". Use a smaller window, or padding \"same\"");
}

}  // namespace

Conv2D::Conv2D(std::int64_t filters, const Extents& kernel_size, const Conv2DOptions& options)
    : KernelLayer(layer_setup(options), options),
      filters_(require_positive(filters, "Conv2D's filters")),
      kernel_size_(kernel_size.expand(2, "Conv2D's kernel_size")),
      strides_(options.strides.expand(2, "Conv2D's strides")),
      padding_(options.padding),
      use_bias_(options.use_bias) {}

void Conv2D::build(const Shape& input_shape) {
  require_window_fits(input_shape, kernel_size_, padding_);
  add_kernel(Shape(kernel_size_).concatenate({input_shape[-1], filters_}));
  if (use_bias_) add_bias({filters_});
}

Tensor Conv2D::call(const Tensor& inputs, const CallOptions& /*options*/) {
  require_window_fits(inputs.shape(), kernel_size_, padding_);
  return finish(nn::conv2d(inputs, read(kernel()), strides_, padding_));
}

MaxPooling2D::MaxPooling2D(const Extents& pool_size, const Pooling2DOptions& options)
    : Layer({.name = options.name}),
      pool_size_(pool_size.expand(2, "MaxPooling2D's pool_size")),
      strides_(options.strides.list().empty() ? pool_size_ : options.strides.expand(2, "MaxPooling2D's strides")),
      padding_(options.padding) {}

Tensor MaxPooling2D::call(const Tensor& inputs, const CallOptions& /*options*/) {
  require_window_fits(inputs.shape(), pool_size_, padding_);
  return nn::max_pool2d(inputs, pool_size_, strides_, padding_);
}

Tensor GlobalAveragePooling2D::call(const Tensor& inputs, const CallOptions& /*options*/) {
  require_images(inputs.shape());
  return reduce_mean(cast(inputs, float32), {.axis = {1, 2}, .keepdims = keepdims_});
}

Handle<Conv2D> conv2d(std::int64_t filters, const Extents& kernel_size, const Conv2DOptions& options) {
  return make<Conv2D>(filters, kernel_size, options);
}
Handle<MaxPooling2D> max_pooling2d(const Extents& pool_size, const Pooling2DOptions& options) {
  return make<MaxPooling2D>(pool_size, options);
}
Handle<GlobalAveragePooling2D> global_average_pooling2d(const GlobalPoolingOptions& options) {
  return make<GlobalAveragePooling2D>(options);
}

}  // namespace tfcpp::keras::layers
