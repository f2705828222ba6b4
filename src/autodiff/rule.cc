#include "autodiff/rule.h"

#include "autodiff/backward.h"
#include "core/immortal.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::autodiff {

Tensor Step::grad(std::size_t index) const {
  return has_grad(index) ? output_gradients[index] : zeros_like(out(index));
}

std::vector<Tensor> Step::grads() const {
  std::vector<Tensor> each(op.outputs.size());
  for (std::size_t i = 0; i < each.size(); ++i) each[i] = grad(i);
  return each;
}

GradientContext Step::context() const {
  GradientContext copy{{op.inputs.begin(), op.inputs.end()},
                       {op.outputs.begin(), op.outputs.end()},
                       attrs,
                       {output_gradients.begin(), output_gradients.end()},
                       {}};
  for (const Tensor& input : op.inputs) copy.wanted.push_back(is_needed(input));
  return copy;
}

std::vector<Tensor> checked_gradients(std::vector<Tensor> gradients, std::span<const Tensor> inputs,
                                      const std::string& owner) {
  if (gradients.size() != inputs.size()) {
    throw InvalidArgumentError("Expected the gradient function of ", owner, " to return ", inputs.size(),
                               " gradients, got ", gradients.size());
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!gradients[i].defined() || !can_have_gradient(inputs[i].dtype())) continue;
    const TensorSpec expected = gradient_spec(inputs[i]);
    if (gradients[i].dtype() == expected.dtype && gradients[i].shape().is_compatible_with(expected.shape)) continue;
    throw InvalidArgumentError("Expected the gradient function of ", owner, " to return ", expected, " for input ", i,
                               ", got ", gradients[i].spec());
  }
  return gradients;
}

const Rules& rules() {
  static const Immortal<Rules> table([] {
    Rules merged;
    for (const auto family : {array_rules, control_flow_rules, convolution_rules, elementwise_rules, gather_rules,
                              image_rules, linalg_rules, list_rules, nn_rules, product_rules, reduction_rules,
                              signal_rules, sparse_rules, special_rules})
      merged.merge(family());
    return merged;
  }());
  return *table;
}

}  // namespace tfcpp::autodiff
