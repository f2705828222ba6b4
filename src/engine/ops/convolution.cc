#include "kernels/convolution.h"

#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "engine/ops/window.h"
#include "kernels/window_gradients.h"

namespace tfcpp::engine {
namespace {

using kernels::Kernel;

bool suits_depthwise(const kernels::Window& window) {
  return window.height.stride == window.width.stride && window.height.dilation * window.width.dilation == 1;
}

/// Conv2D, in groups if its filter has fewer channels than the images, or DepthwiseConv2dNative.
class Convolution final : public ProductOp {
 public:
  explicit Convolution(bool depthwise) : depthwise_(depthwise) {}

  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& filter = view.shape(1);
    if (filter.rank() != 4 || filter[2] < 1 || filter[3] < 1) return std::nullopt;
    const auto window = window_of(view, view.shape(0), filter[0], filter[1]);
    if (!window) return std::nullopt;
    const std::int64_t inputs = window->channels;
    if (depthwise_ ? !may_equal(inputs, filter[2]) || !suits_depthwise(*window)
                   : inputs == 0 || (inputs > 0 && (inputs % filter[2] != 0 || filter[3] % (inputs / filter[2]) != 0)))
      return std::nullopt;
    return one_output(output_shape(*window, channels(view)), view.dtype(0));
  }

  bool supports(const OpView& view) const override { return view.dtype(0) == float32; }

  std::int64_t channels(const OpView& view) const override {
    return view.shape(1)[3] * (depthwise_ ? view.shape(1)[2] : 1);
  }

  Kernel build_with(const OpView& view, const kernels::ProductOptions& options) const override {
    const Shape& filter = view.shape(1);
    return kernels::convolution(window_of(view, view.shape(0), filter[0], filter[1]).value(), channels(view),
                                view.shape(0)[3] / (depthwise_ ? 1 : filter[2]), options);
  }

  std::optional<RowSplit> split_rows(const OpView& /*view*/, const Specs& /*outputs*/) const override {
    return RowSplit{{true, false}};
  }

 private:
  bool depthwise_;
};

/// One of a convolution's two gradients. Both take the images first and the filter second, but only the shape of the
/// one that they compute.
class ConvolutionGradient final : public NativeOp {
 public:
  ConvolutionGradient(bool of_filter, bool depthwise) : of_filter_(of_filter), depthwise_(depthwise) {}

  std::optional<Specs> infer(const OpView& view) const override {
    const auto images = of_filter_ ? view.shape(0) : listed_shape(view, 0);
    const auto filter = of_filter_ ? listed_shape(view, 1) : view.shape(1);
    if (!images || !filter || filter->rank() != 4) return std::nullopt;
    const auto window = window_of(view, *images, (*filter)[0], (*filter)[1]);
    if (!window || !may_equal(window->channels, (*filter)[2]) ||
        !output_shape(*window, (*filter)[depthwise_ ? 2 : 3]).is_compatible_with(view.shape(2)))
      return std::nullopt;
    if (depthwise_ && ((*filter)[3] != 1 || !suits_depthwise(*window))) return std::nullopt;
    return one_output(of_filter_ ? *filter : *images, view.dtype(2));
  }

  bool supports(const OpView& view) const override {
    return view.dtype(2) == float32 && view.shape(2).num_elements() != 0 &&
           view.attr<std::string>("padding") != "EXPLICIT";
  }
  bool is_slow_to_build() const override { return true; }
  bool takes_weights(std::size_t input) const override { return input == 1 && !of_filter_; }

  Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    const Shape& images = of_filter_ ? view.shape(0) : outputs[0].shape;
    const Shape& filter = of_filter_ ? outputs[0].shape : view.shape(1);
    const kernels::Window window = window_of(view, images, filter[0], filter[1]).value();
    if (depthwise_)
      return (of_filter_ ? kernels::depthwise_filter_gradient : kernels::depthwise_input_gradient)(window, threads);
    return (of_filter_ ? kernels::convolution_filter_gradient : kernels::convolution_input_gradient)(window, filter[3],
                                                                                                     threads);
  }

  std::optional<RowSplit> split_rows(const OpView& /*view*/, const Specs& /*outputs*/) const override {
    return RowSplit{{of_filter_, false, true}, of_filter_};
  }

 private:
  bool of_filter_;
  bool depthwise_;
};

}  // namespace

void add_convolution_ops(Registry& registry) {
  registry.add<Convolution>("Conv2D", false);
  registry.add<Convolution>("DepthwiseConv2dNative", true);
  registry.add<ConvolutionGradient>("Conv2DBackpropInput", false, false);
  registry.add<ConvolutionGradient>("Conv2DBackpropFilter", true, false);
  registry.add<ConvolutionGradient>("DepthwiseConv2dNativeBackpropInput", false, true);
  registry.add<ConvolutionGradient>("DepthwiseConv2dNativeBackpropFilter", true, true);
}

}  // namespace tfcpp::engine
