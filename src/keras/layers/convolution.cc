#include "tfcpp/keras/layers/convolution.h"

#include <algorithm>

#include "keras/config/builtin.h"
#include "keras/layers/convolve.h"
#include "keras/layers/spatial_axes.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/rearrange.h"

namespace tfcpp::keras {

template <>
struct Converter<layers::ConvPadding> : Converter<Choice<layers::ConvPaddingSet>> {
  static layers::ConvPadding read(const Config& config) { return config.as_string(); }
};

namespace layers {
namespace {

/// Options that leave the activation to a convolution, which applies it once the channels are back in their place.
template <class Options>
Options without_activation(Options options) {
  options.activation = "linear";
  return options;
}

template <class Options>
WeightOptions kernel_of(const Options& options) {
  return {.initializer = options.kernel_initializer,
          .regularizer = options.kernel_regularizer,
          .constraint = options.kernel_constraint,
          .name = "kernel"};
}

Window strided_or_dilated(Window window) {
  if (std::ranges::max(window.strides) == 1 || std::ranges::max(window.dilation_rate) == 1) return window;
  throw InvalidArgumentError("Expected strides or dilation_rate to be 1, got strides ", detail::join(window.strides),
                             " and dilation_rate ", detail::join(window.dilation_rate));
}

std::vector<std::int64_t> transposed_surplus(const Window& window, const Extents& output_padding) {
  const bool is_given = !output_padding.list().empty();
  std::vector<std::int64_t> given = output_padding.list();
  if (given.size() == 1) given.resize(window.rank(), given[0]);
  const auto is_within = [](std::int64_t amount, std::int64_t stride) { return amount >= 0 && amount < stride; };
  if (is_given && !std::ranges::equal(given, window.strides, is_within)) {
    throw InvalidArgumentError("Expected output_padding to be 0 or more and below the strides (",
                               detail::join(window.strides), "), got ", detail::join(given));
  }
  const bool same = window.padding == Padding::same;
  std::vector<std::int64_t> surplus(window.rank());
  for (int axis = 0; axis < window.rank(); ++axis) {
    const std::int64_t span = window.span(axis);
    const std::int64_t stride = window.strides[axis];
    if (!is_given) {
      surplus[axis] = same ? 0 : std::max<std::int64_t>(span - stride, 0);
    } else if (same && span % 2 == 0 && given[axis] == 0) {
      throw InvalidArgumentError(
          "With padding \"same\" and an even kernel_size, output_padding must be unset or above 0");
    } else {
      surplus[axis] = (same ? span % 2 : span) + given[axis] - stride;
    }
  }
  return surplus;
}

}  // namespace

template <class Options>
ConvolutionLayer::ConvolutionLayer(const LayerSetup& setup, const Options& options, WeightOptions kernel, Window window)
    : KernelLayer(setup, without_activation(options), std::move(kernel)),
      window_(std::move(window)),
      order_(options.data_format),
      activation_(options.activation),
      use_bias_(options.use_bias) {
  if (const auto& layer = activation_.layer()) register_layer("activation", *layer);
  set_input_spec(InputSpec{.min_ndim = window_.rank() + 2});
}

void ConvolutionLayer::build(const Shape& input_shape) {
  const int axis = channel_axis(order_);
  if (!input_shape.has_rank() || input_shape[axis] <= 0)
    throw InvalidArgumentError("expected a known number of channels, above 0, on axis ", axis);
  const std::int64_t outputs = add_kernels(input_shape[axis]);
  if (use_bias_) add_bias({outputs});
  set_input_spec(InputSpec{.min_ndim = window_.rank() + 2, .axes = {{axis, input_shape[axis]}}});
}

Tensor ConvolutionLayer::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Tensor product = slide(to_channels_last(cast(inputs, compute_dtype()), window_.rank(), order_));
  return activation_(from_channels_last(finish(product), window_.rank(), order_));
}

Conv::Conv(int rank, std::int64_t filters, const Extents& kernel_size, const ConvOptions& options)
    : ConvolutionLayer(
          layer_setup(options, "filters", filters, "kernel_size", kernel_size), options, kernel_of(options),
          strided_or_dilated(make_window(rank, kernel_size, options.strides,
                                         options.padding == ConvPadding::same ? Padding::same : Padding::valid,
                                         options.dilation_rate))),
      filters_(require_positive(filters, "a convolution's filters")),
      groups_(require_positive(options.groups, "a convolution's groups")),
      causal_(options.padding == ConvPadding::causal) {
  if (causal_ && rank != 1) throw InvalidArgumentError(R"(Only Conv1D takes padding "causal". Use "valid" or "same")");
  if (filters_ % groups_ != 0)
    throw InvalidArgumentError("Expected filters to be a multiple of groups (", groups_, "), got ", filters_);
}

std::int64_t Conv::add_kernels(std::int64_t channels) {
  if (channels % groups_ != 0)
    throw InvalidArgumentError("expected the channels to be a multiple of groups (", groups_, "), got ", channels);
  add_kernel(Shape(window().size).concatenate({channels / groups_, filters_}));
  return filters_;
}

Tensor Conv::slide(const Tensor& inputs) const {
  const Tensor padded = causal_ ? pad(inputs, {{0, 0}, {window().span(0) - 1, 0}, {0, 0}}) : inputs;
  return convolve(padded, read(kernel()), window());
}

ConvTranspose::ConvTranspose(int rank, std::int64_t filters, const Extents& kernel_size,
                             const ConvTransposeOptions& options)
    : ConvolutionLayer(
          layer_setup(options, "filters", filters, "kernel_size", kernel_size), options, kernel_of(options),
          strided_or_dilated(make_window(rank, kernel_size, options.strides, options.padding, options.dilation_rate))),
      filters_(require_positive(filters, "a convolution's filters")),
      surplus_(transposed_surplus(window(), options.output_padding)) {}

std::int64_t ConvTranspose::add_kernels(std::int64_t channels) {
  add_kernel(Shape(window().size).concatenate({filters_, channels}));
  return filters_;
}

Tensor ConvTranspose::slide(const Tensor& inputs) const {
  return convolve_transposed(inputs, read(kernel()), window(), surplus_);
}

DepthwiseConv::DepthwiseConv(int rank, const Extents& kernel_size, const DepthwiseConvOptions& options)
    : ConvolutionLayer(layer_setup(options, "kernel_size", kernel_size), options,
                       {.initializer = options.depthwise_initializer,
                        .regularizer = options.depthwise_regularizer,
                        .constraint = options.depthwise_constraint,
                        .name = "kernel"},
                       make_window(rank, kernel_size, options.strides, options.padding, options.dilation_rate)),
      multiplier_(require_positive(options.depth_multiplier, "depth_multiplier")) {}

std::int64_t DepthwiseConv::add_kernels(std::int64_t channels) {
  add_kernel(Shape(window().size).concatenate({channels, multiplier_}));
  return channels * multiplier_;
}

Tensor DepthwiseConv::slide(const Tensor& inputs) const { return convolve_depthwise(inputs, read(kernel()), window()); }

SeparableConv::SeparableConv(int rank, std::int64_t filters, const Extents& kernel_size,
                             const SeparableConvOptions& options)
    : SeparableConv(rank, filters, kernel_size, options, options.depthwise_initializer.resolve()) {}

SeparableConv::SeparableConv(int rank, std::int64_t filters, const Extents& kernel_size,
                             const SeparableConvOptions& options, const Handle<Initializer>& depthwise)
    : ConvolutionLayer(layer_setup(options, "filters", filters, "kernel_size", kernel_size), options,
                       {.initializer = options.pointwise_initializer,
                        .regularizer = options.pointwise_regularizer,
                        .constraint = options.pointwise_constraint,
                        .name = "pointwise_kernel"},
                       make_window(rank, kernel_size, options.strides, options.padding, options.dilation_rate)),
      filters_(require_positive(filters, "a convolution's filters")),
      multiplier_(require_positive(options.depth_multiplier, "depth_multiplier")),
      depthwise_options_{.initializer = depthwise,
                         .regularizer = options.depthwise_regularizer,
                         .constraint = options.depthwise_constraint,
                         .name = "depthwise_kernel"} {}

const Variable& SeparableConv::depthwise_kernel() const {
  if (!depthwise_) throw FailedPreconditionError("Layer '", name(), "' has no depthwise kernel until it is built");
  return *depthwise_;
}

std::int64_t SeparableConv::add_kernels(std::int64_t channels) {
  depthwise_ = add_weight(Shape(window().size).concatenate({channels, multiplier_}), depthwise_options_);
  add_kernel(Shape(Dims(window().rank(), 1)).concatenate({channels * multiplier_, filters_}));
  return filters_;
}

Tensor SeparableConv::slide(const Tensor& inputs) const {
  const Tensor spread = convolve_depthwise(inputs, read(depthwise_kernel()), window());
  return convolve(spread, read(kernel()), make_window(window().rank(), 1, 1, Padding::valid));
}

Handle<Conv1D> conv1d(std::int64_t filters, const Extents& kernel_size, const ConvOptions& options) {
  return make<Conv1D>(filters, kernel_size, options);
}
Handle<Conv2D> conv2d(std::int64_t filters, const Extents& kernel_size, const ConvOptions& options) {
  return make<Conv2D>(filters, kernel_size, options);
}
Handle<Conv3D> conv3d(std::int64_t filters, const Extents& kernel_size, const ConvOptions& options) {
  return make<Conv3D>(filters, kernel_size, options);
}
Handle<Conv1DTranspose> conv1d_transpose(std::int64_t filters, const Extents& kernel_size,
                                         const ConvTransposeOptions& options) {
  return make<Conv1DTranspose>(filters, kernel_size, options);
}
Handle<Conv2DTranspose> conv2d_transpose(std::int64_t filters, const Extents& kernel_size,
                                         const ConvTransposeOptions& options) {
  return make<Conv2DTranspose>(filters, kernel_size, options);
}
Handle<Conv3DTranspose> conv3d_transpose(std::int64_t filters, const Extents& kernel_size,
                                         const ConvTransposeOptions& options) {
  return make<Conv3DTranspose>(filters, kernel_size, options);
}
Handle<DepthwiseConv1D> depthwise_conv1d(const Extents& kernel_size, const DepthwiseConvOptions& options) {
  return make<DepthwiseConv1D>(kernel_size, options);
}
Handle<DepthwiseConv2D> depthwise_conv2d(const Extents& kernel_size, const DepthwiseConvOptions& options) {
  return make<DepthwiseConv2D>(kernel_size, options);
}
Handle<SeparableConv1D> separable_conv1d(std::int64_t filters, const Extents& kernel_size,
                                         const SeparableConvOptions& options) {
  return make<SeparableConv1D>(filters, kernel_size, options);
}
Handle<SeparableConv2D> separable_conv2d(std::int64_t filters, const Extents& kernel_size,
                                         const SeparableConvOptions& options) {
  return make<SeparableConv2D>(filters, kernel_size, options);
}

}  // namespace layers

ClassList convolution_classes() {
  return {
      builtin<layers::conv1d>("filters", "kernel_size"),
      builtin<layers::conv2d>("filters", "kernel_size"),
      builtin<layers::conv3d>("filters", "kernel_size"),
      builtin<layers::conv1d_transpose>("filters", "kernel_size"),
      builtin<layers::conv2d_transpose>("filters", "kernel_size"),
      builtin<layers::conv3d_transpose>("filters", "kernel_size"),
      builtin<layers::depthwise_conv1d>("kernel_size"),
      builtin<layers::depthwise_conv2d>("kernel_size"),
      builtin<layers::separable_conv1d>("filters", "kernel_size"),
      builtin<layers::separable_conv2d>("filters", "kernel_size"),
  };
}

}  // namespace tfcpp::keras
