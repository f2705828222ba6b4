// Ops that slide a window over an image or a volume.
#include "autodiff/formulas.h"

namespace tfcpp::autodiff {
namespace {

/// The three ops of one kind of convolution. Each one's gradients are the other two.
struct Kind {
  const char* forward;
  const char* of_input;
  const char* of_filter;
};
constexpr Kind kPlanar{"Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter"};
constexpr Kind kDepthwise{"DepthwiseConv2dNative", "DepthwiseConv2dNativeBackpropInput",
                          "DepthwiseConv2dNativeBackpropFilter"};
constexpr Kind kVolume{"Conv3D", "Conv3DBackpropInputV2", "Conv3DBackpropFilterV2"};

/// A convolution's two gradients. libtensorflow has those of Conv2D only without dilation and without groups, so such
/// a filter is replaced by a larger one, with zeros between its taps and between its groups.
class ConvolutionGradients {
 public:
  ConvolutionGradients(S s, const Kind& kind, const Tensor& input, const Tensor& filter)
      : step_(s), kind_(&kind), input_(input), filter_(filter) {
    if (&kind != &kPlanar) return;
    const auto& dilations = s.attr<Ints>("dilations");
    const bool channels_last = s.attr<std::string>("data_format") == "NHWC";
    const std::size_t height = channels_last ? 1 : 2;
    if (dilations.at(height) > 1 || dilations.at(height + 1) > 1) {
      steps_ = index_vector(Dims{dilations[height], dilations[height + 1], 1, 1});
      attrs_.set("dilations", {1, 1, 1, 1});
    }
    if (input.rank() != 4 || filter.rank() != 4 || filter.size() <= 0) return;
    const std::int64_t depth = filter.shape()[2];
    groups_ = std::max<std::int64_t>(input.shape()[channels_last ? 3 : 1] / depth, 1);
    const auto& strides = s.attr<Ints>("strides");
    if (groups_ > 1 && depth == 1 && strides.at(height) == strides.at(height + 1)) kind_ = &kDepthwise;
  }

  Tensor of_input(const Tensor& gradient) const {
    Tensor filter = ungrouped(filter_);
    if (steps_.defined()) {
      const Tensor extent = spread_sizes(filter);
      filter = raw::StridedSliceGrad(extent, zeros_like(steps_), extent, steps_, filter);
    }
    return sibling(step_, kind_->of_input, {sizes(input_), filter, gradient}, attrs_);
  }

  Tensor of_filter(const Tensor& gradient) const {
    const Tensor extent = spread_sizes(ungrouped(filter_));
    Tensor result = sibling(step_, kind_->of_filter, {input_, extent, gradient}, attrs_);
    if (steps_.defined()) result = raw::StridedSlice(result, zeros_like(steps_), extent, steps_);
    if (groups_ == 1) return result;
    if (kind_ == &kDepthwise) return shaped_like(result, filter_);
    const Shape& shape = filter_.shape();
    return reduce_sum(reshape(result, {shape[0], shape[1], groups_, shape[2], shape[3]}) * group_mask(), {.axis = 2});
  }

 private:
  Tensor spread_sizes(const Tensor& filter) const {
    return steps_.defined() ? (sizes(filter) - 1) * steps_ + 1 : sizes(filter);
  }

  /// Whether each group, along the first axis, has each output channel, along the third.
  Tensor group_mask() const {
    const std::int64_t outputs = filter_.shape()[3];
    return cast(reshape(range(groups_), {-1, 1, 1}) == floordiv(range(outputs), outputs / groups_), filter_.dtype());
  }

  Tensor ungrouped(const Tensor& filter) const {
    if (groups_ == 1) return filter;
    const Shape& shape = filter.shape();
    return reshape(kind_ == &kDepthwise ? filter : expand_dims(filter, 2) * group_mask(),
                   {shape[0], shape[1], groups_ * shape[2], -1});
  }

  const Step& step_;
  const Kind* kind_;
  Tensor input_;
  Tensor filter_;
  Attrs attrs_;
  Tensor steps_;  // Undefined without dilation.
  std::int64_t groups_ = 1;
};

template <const Kind& K>
Rules rules_of() {
  using Of = ConvolutionGradients;
  // clang-format off
  return {
      {K.forward, {{[](S s) { return Of(s, K, s.in(0), s.in(1)).of_input(s.grad()); },
                    [](S s) { return Of(s, K, s.in(0), s.in(1)).of_filter(s.grad()); }}}},
      {K.of_input, {{nullptr,
                     [](S s) { return Of(s, K, s.grad(), s.in(1)).of_filter(s.in(2)); },
                     [](S s) { return sibling(s, K.forward, {s.grad(), s.in(1)}); }}}},
      {K.of_filter, {{[](S s) { return Of(s, K, s.in(0), s.grad()).of_input(s.in(2)); },
                      nullptr,
                      [](S s) { return sibling(s, K.forward, {s.in(0), s.grad()}); }}}},
  };
  // clang-format on
}

/// A max pool's gradient op, or that op's own, applied to the step's gradient.
Tensor at_maxima(S s, std::string_view type, const Tensor& pooled) {
  std::vector inputs{s.in(0), pooled, s.grad()};
  if (type.ends_with("V2")) inputs.insert(inputs.end(), s.op.inputs.end() - 2, s.op.inputs.end());  // The window.
  return sibling(s, type, inputs);
}

/// MaxPoolGradGrad takes no explicit padding, so that is done first.
Tensor max_pool_second_gradient(S s) {
  if (s.attr<std::string>("padding") != "EXPLICIT") return at_maxima(s, "MaxPoolGradGrad", s.in(1));
  const Tensor paddings = reshape(index_vector(s.attr<Ints>("explicit_paddings")), {4, 2});
  const Tensor input =
      raw::PadV2(s.in(0), paddings, constant(-std::numeric_limits<double>::infinity(), {.dtype = s.in(0).dtype()}));
  return sibling(s, "MaxPoolGradGrad", {input, s.in(1), raw::Pad(s.grad(), paddings)}, {{"padding", "VALID"}});
}

Tensor argmax_pool_gradient(S s) {
  Tensor positions = cast(s.out(1), int64);
  if (!s.attr<bool>("include_batch_in_index")) {
    const Tensor shape = sizes(s.in(0), int64);
    positions += reshape(range(shape[0]) * reduce_prod(shape[slice(1, none)]), {-1, 1, 1, 1});
  }
  return added_at(s.grad(), positions, s.in(0));
}

/// Patches of the elements' own numbers say where each came from. They count from 1, since padding is 0.
Tensor patches_gradient(S s) { return added_at(s.grad(), again(s, element_numbers(s.in(0)) + 1) - 1, s.in(0)); }

}  // namespace

Rules convolution_rules() {
  // clang-format off
  Rules table{
      {"MaxPool", {{[](S s) { return at_maxima(s, "MaxPoolGrad", s.out()); }}}},
      {"MaxPoolGrad", {{nullptr, nullptr, max_pool_second_gradient}}},
      {"MaxPoolGradGrad", {{nullptr, nullptr, [](S s) { return at_maxima(s, "MaxPoolGrad", s.in(1)); }}}},
      {"MaxPool3D", {{[](S s) { return at_maxima(s, "MaxPool3DGrad", s.out()); }}}},
      {"MaxPool3DGrad", {{nullptr, nullptr, [](S s) { return at_maxima(s, "MaxPool3DGradGrad", s.in(1)); }}}},
      {"MaxPool3DGradGrad", {{nullptr, nullptr, [](S s) { return at_maxima(s, "MaxPool3DGrad", s.in(1)); }}}},
      {"MaxPoolV2", {{[](S s) { return at_maxima(s, "MaxPoolGradV2", s.out()); }}}},
      {"MaxPoolGradV2", {{nullptr, nullptr, [](S s) { return at_maxima(s, "MaxPoolGradGradV2", s.in(1)); }}}},
      {"MaxPoolGradGradV2", {{nullptr, nullptr, [](S s) { return at_maxima(s, "MaxPoolGradV2", s.in(1)); }}}},
      {"MaxPoolWithArgmax", {{argmax_pool_gradient}}},
      {"AvgPool", {{[](S s) { return sibling(s, "AvgPoolGrad", {sizes(s.in(0)), s.grad()}); }}}},
      {"AvgPoolGrad", {{nullptr, [](S s) { return sibling(s, "AvgPool", {s.grad()}); }}}},
      {"AvgPool3D", {{[](S s) { return sibling(s, "AvgPool3DGrad", {sizes(s.in(0)), s.grad()}); }}}},
      {"AvgPool3DGrad", {{nullptr, [](S s) { return sibling(s, "AvgPool3D", {s.grad()}); }}}},
      {"FractionalMaxPool", {{[](S s) {
          return sibling(s, "FractionalMaxPoolGrad", {s.in(0), s.out(), s.grad(), s.out(1), s.out(2)}); }}}},
      {"FractionalAvgPool", {{[](S s) {
          return sibling(s, "FractionalAvgPoolGrad", {sizes(s.in(0), int64), s.grad(), s.out(1), s.out(2)}); }}}},

      {"Dilation2D", {{[](S s) { return sibling(s, "Dilation2DBackpropInput", {s.in(0), s.in(1), s.grad()}); },
                       [](S s) { return sibling(s, "Dilation2DBackpropFilter", {s.in(0), s.in(1), s.grad()}); }}}},
      {"ExtractImagePatches", {{patches_gradient}}},
      {"ExtractVolumePatches", {{patches_gradient}}},
  };
  // clang-format on
  for (const auto kind : {rules_of<kPlanar>, rules_of<kDepthwise>, rules_of<kVolume>}) table.merge(kind());
  return table;
}

}  // namespace tfcpp::autodiff
