#include "tfcpp/ops/nn.h"

#include "autodiff/rule.h"
#include "ops/arguments.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::autodiff {
namespace {

using S = const Step&;

/// Another op of the step's family, with the step's attributes.
Tensor sibling(S s, std::string_view type, const std::vector<Tensor>& inputs) {
  return execute(type, inputs, s.attrs)[0];
}

Tensor sizes(const Tensor& x) { return sizes_of(x).tensor(); }
Tensor row_sum(const Tensor& x) { return reduce_sum(x, {.axis = -1, .keepdims = true}); }
Tensor softmax_gradient(const Tensor& gradient, const Tensor& softmax) {
  return (gradient - row_sum(gradient * softmax)) * softmax;
}

/// The op's second output is the loss's gradient, which a second derivative goes through.
Tensor cross_entropy_gradient(S s) {
  const Tensor through_loss = expand_dims(s.grad(0), -1) * s.out(1);
  return s.output_gradients[1].defined() ? through_loss + softmax_gradient(s.grad(1), nn::softmax(s.in(0)))
                                         : through_loss;
}

Tensor bias_sum_gradient(S s) { return sibling(s, "BiasAdd", {zeros_like(s.in(0)), s.grad()}); }

/// A convolution's two gradients. libtensorflow has them only without dilation, so a dilated filter is replaced by a
/// larger one with zeros between its taps.
class ConvolutionGradients {
 public:
  explicit ConvolutionGradients(S s) : attrs_(s.attrs) {
    const auto& dilations = s.attr<std::vector<std::int64_t>>("dilations");
    const std::size_t height = s.attr<std::string>("data_format") == "NHWC" ? 1 : 2;
    dilated_ = dilations.at(height) > 1 || dilations.at(height + 1) > 1;
    steps_ = index_vector(Dims{dilations[height], dilations[height + 1], 1, 1});
    attrs_.set("dilations", {1, 1, 1, 1});
  }

  Tensor of_input(const Tensor& input, const Tensor& filter, const Tensor& gradient) const {
    const Tensor spread = dilated_ ? raw_ops::StridedSliceGrad(spread_sizes(filter), zeros_like(steps_),
                                                               spread_sizes(filter), steps_, filter)
                                   : filter;
    return execute("Conv2DBackpropInput", {sizes(input), spread, gradient}, attrs_)[0];
  }

  Tensor of_filter(const Tensor& input, const Tensor& filter, const Tensor& gradient) const {
    const Tensor extent = spread_sizes(filter);
    const Tensor spread = execute("Conv2DBackpropFilter", {input, extent, gradient}, attrs_)[0];
    return dilated_ ? raw_ops::StridedSlice(spread, zeros_like(steps_), extent, steps_) : spread;
  }

 private:
  Tensor spread_sizes(const Tensor& filter) const {
    return dilated_ ? (sizes(filter) - 1) * steps_ + 1 : sizes(filter);
  }

  Attrs attrs_;
  Tensor steps_;
  bool dilated_;
};

/// MaxPoolGradGrad has no attribute for explicit padding.
Tensor max_pool_second_gradient(S s) {
  Attrs attrs;
  for (const char* name : {"ksize", "strides", "padding", "data_format"}) attrs.set(name, s.attrs.at(name));
  return execute("MaxPoolGradGrad", {s.in(0), s.in(1), s.grad()}, attrs)[0];
}

}  // namespace

Rules nn_rules() {
  // clang-format off
  return {
      {"Relu", {{[](S s) { return raw_ops::ReluGrad(s.grad(), s.out()); }}}},
      {"ReluGrad", {{[](S s) { return raw_ops::ReluGrad(s.grad(), s.in(1)); }}}},
      {"Relu6", {{[](S s) { return raw_ops::Relu6Grad(s.grad(), s.out()); }}}},
      {"Relu6Grad", {{[](S s) { return raw_ops::Relu6Grad(s.grad(), s.in(1)); }}}},
      {"BiasAdd", {{[](S s) { return s.grad(); }, [](S s) { return sibling(s, "BiasAddGrad", {s.grad()}); }}}},
      {"BiasAddGrad", {{bias_sum_gradient}}},

      {"Softmax", {{[](S s) { return softmax_gradient(s.grad(), s.out()); }}}},
      {"LogSoftmax", {{[](S s) { return s.grad() - row_sum(s.grad()) * exp(s.out()); }}}},
      {"SparseSoftmaxCrossEntropyWithLogits", {{cross_entropy_gradient}}},

      {"Conv2D", {{[](S s) { return ConvolutionGradients(s).of_input(s.in(0), s.in(1), s.grad()); },
                   [](S s) { return ConvolutionGradients(s).of_filter(s.in(0), s.in(1), s.grad()); }}}},
      {"Conv2DBackpropInput", {{
          nullptr,
          [](S s) { return ConvolutionGradients(s).of_filter(s.grad(), s.in(1), s.in(2)); },
          [](S s) { return sibling(s, "Conv2D", {s.grad(), s.in(1)}); }}}},
      {"Conv2DBackpropFilter", {{
          [](S s) { return ConvolutionGradients(s).of_input(s.in(0), s.grad(), s.in(2)); },
          nullptr,
          [](S s) { return sibling(s, "Conv2D", {s.in(0), s.grad()}); }}}},

      {"MaxPool", {{[](S s) { return sibling(s, "MaxPoolGrad", {s.in(0), s.out(), s.grad()}); }}}},
      {"MaxPoolGrad", {{nullptr, nullptr, max_pool_second_gradient}}},
      {"AvgPool", {{[](S s) { return sibling(s, "AvgPoolGrad", {sizes(s.in(0)), s.grad()}); }}}},
      {"AvgPoolGrad", {{nullptr, [](S s) { return sibling(s, "AvgPool", {s.grad()}); }}}},
  };
  // clang-format on
}

}  // namespace tfcpp::autodiff
