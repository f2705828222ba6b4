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

      {"Conv2D", {{[](S s) { return sibling(s, "Conv2DBackpropInput", {sizes(s.in(0)), s.in(1), s.grad()}); },
                   [](S s) { return sibling(s, "Conv2DBackpropFilter", {s.in(0), sizes(s.in(1)), s.grad()}); }}}},
      {"Conv2DBackpropInput", {{
          nullptr,
          [](S s) { return sibling(s, "Conv2DBackpropFilter", {s.grad(), sizes(s.in(1)), s.in(2)}); },
          [](S s) { return sibling(s, "Conv2D", {s.grad(), s.in(1)}); }}}},
      {"Conv2DBackpropFilter", {{
          [](S s) { return sibling(s, "Conv2DBackpropInput", {sizes(s.in(0)), s.grad(), s.in(2)}); },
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
