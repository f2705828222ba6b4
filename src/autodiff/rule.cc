#include "autodiff/rule.h"

#include "core/immortal.h"
#include "ops/arguments.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::autodiff {

Tensor Step::grad(std::size_t index) const {
  return output_gradients[index].defined() ? output_gradients[index] : zeros_like(out(index));
}

const Rules& rules() {
  static const Immortal<Rules> table([] {
    Rules merged;
    for (const auto family : {array_rules, list_rules, math_rules, nn_rules}) merged.merge(family());
    return merged;
  }());
  return *table;
}

Tensor unbroadcast(const Tensor& gradient, const Tensor& input) {
  const Shape& from = gradient.shape();
  const Shape& to = input.shape();
  if (to.rank() == 0) return from.rank() == 0 ? gradient : reduce_sum(gradient);
  if (!from.has_rank() || !to.is_fully_defined()) {
    const Tensor axes = raw_ops::BroadcastGradientArgs(shape(input), shape(gradient)).r0;
    return reshape(raw_ops::Sum(gradient, axes), shape(input));
  }
  if (from == to) return gradient;
  std::vector<std::int64_t> axes;
  for (int axis = 0; axis < from.rank(); ++axis) {
    const int aligned = axis - (from.rank() - to.rank());
    if (aligned < 0 || to[aligned] == 1) axes.push_back(axis);
  }
  return reshape(reduce_sum(gradient, {.axis = axes}), to);
}

}  // namespace tfcpp::autodiff
