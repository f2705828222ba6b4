#include "autodiff/backward.h"

#include <unordered_set>

#include "autodiff/rule.h"
#include "graph/node.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::autodiff {
namespace {

using Ids = std::unordered_set<const void*>;

/// The gradients that have reached each tensor so far.
class Gradients {
 public:
  void add(const Tensor& tensor, const Tensor& gradient) {
    if (!gradient.defined()) return;
    if (tensor.dtype() != resource) gradient.set_shape(tensor.shape());
    Tensor& sum = sums_[tensor.id()];
    sum = !sum.defined() ? gradient : sum.dtype() == variant ? add_n({sum, gradient}) : sum + gradient;
  }
  Tensor of(const Tensor& tensor) const {
    const auto found = sums_.find(tensor.id());
    return found == sums_.end() ? Tensor() : found->second;
  }
  void forget(const Tensor& tensor) { sums_.erase(tensor.id()); }

 private:
  std::unordered_map<const void*, Tensor> sums_;
};

/// `sources` and the tensors computed from them. No other needs a gradient.
Ids descendants(std::span<const RecordedOp> ops, Ids sources) {
  for (const RecordedOp& op : ops) {
    if (std::ranges::none_of(op.inputs, [&](const Tensor& input) { return sources.contains(input.id()); })) continue;
    for (const Tensor& output : op.outputs) {
      if (can_have_gradient(output.dtype())) sources.insert(output.id());
    }
  }
  return sources;
}

void apply_formulas(const Rule& rule, const RecordedOp& op, std::span<const Tensor> arrived, const Ids& needed,
                    Gradients& gradients) {
  const auto complex = [](const Tensor& tensor) { return is_complex(tensor.dtype()); };
  if (!rule.handles_complex && (std::ranges::any_of(op.inputs, complex) || std::ranges::any_of(op.outputs, complex))) {
    throw UnimplementedError("Op " + op.op->name + " has no gradient rule for complex numbers");
  }
  const Attrs attrs = op.op->complete_attrs(op.inputs, op.attrs);
  for (std::size_t i = 0; i < op.inputs.size(); ++i) {
    const Formula formula = i < rule.formulas.size() ? rule.formulas[i] : rule.repeats ? rule.formulas.back() : nullptr;
    const Tensor& input = op.inputs[i];
    if (formula == nullptr || !needed.contains(input.id())) continue;
    const Tensor gradient = formula({op, attrs, arrived, i});
    gradients.add(input, rule.broadcasts ? unbroadcast(gradient, input) : gradient);
  }
}

void apply_function(const GradientFunction& function, const RecordedOp& op, std::span<const Tensor> arrived,
                    const Ids& needed, Gradients& gradients) {
  GradientContext context{{op.inputs.begin(), op.inputs.end()},
                          {op.outputs.begin(), op.outputs.end()},
                          op.op->complete_attrs(op.inputs, op.attrs),
                          {arrived.begin(), arrived.end()},
                          {}};
  for (const Tensor& input : op.inputs) context.wanted.push_back(needed.contains(input.id()));
  const std::vector<Tensor> results = function(context);
  if (results.size() != context.inputs.size()) {
    throw InvalidArgumentError("Expected the gradient function of ", op.op->name, " to return ", context.inputs.size(),
                               " gradients, got ", results.size());
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (context.wanted[i]) gradients.add(context.inputs[i], results[i]);
  }
}

Tensor seed_for(const Target& target) {
  if (!target.gradient.defined()) return ones_like(target.tensor);
  const TensorSpec expected = gradient_spec(target.tensor);
  if (target.gradient.dtype() != expected.dtype || !target.gradient.shape().is_compatible_with(expected.shape)) {
    throw InvalidArgumentError("gradient: expected output_gradients to be ", expected, " like the target, got ",
                               target.gradient.spec());
  }
  return target.gradient;
}

}  // namespace

TensorSpec gradient_spec(const Tensor& tensor) {
  if (tensor.dtype() != resource) return tensor.spec();
  const TensorSpec* variable = graph::view_of(tensor).variable;
  if (variable == nullptr) throw InvalidArgumentError("A resource that is not a variable has no gradient");
  return *variable;
}

Tensor zero_gradient(const Tensor& tensor) {
  const TensorSpec spec = gradient_spec(tensor);
  return tensor.dtype() == resource ? zeros(spec.shape, {spec.dtype}) : zeros_like(tensor);
}

std::vector<Tensor> backward(std::span<const RecordedOp> ops, std::span<const Target> targets, const Sources& sources,
                             UnconnectedGradients unconnected, const std::function<bool(const Tensor&)>& is_watched) {
  Ids source_ids;
  for (const Source& source : sources) {
    if (can_have_gradient(source.value.dtype) && (!is_watched || is_watched(source.tensor)))
      source_ids.insert(source.tensor.id());
  }
  const Ids needed = descendants(ops, source_ids);
  const auto is_needed = [&](const Tensor& tensor) { return needed.contains(tensor.id()); };

  Gradients gradients;
  for (const Target& target : targets) {
    if (can_have_gradient(target.tensor.dtype()) && is_needed(target.tensor))
      gradients.add(target.tensor, seed_for(target));
  }
  for (const RecordedOp& op : std::views::reverse(ops)) {
    Tensors arrived;
    for (const Tensor& output : op.outputs) {
      arrived.push_back(gradients.of(output));
      if (!source_ids.contains(output.id())) gradients.forget(output);
    }
    if (std::ranges::none_of(arrived, &Tensor::defined) || std::ranges::none_of(op.inputs, is_needed)) continue;
    if (const auto rule = rules().find(op.op->name); rule != rules().end())
      apply_formulas(rule->second, op, arrived, needed, gradients);
    else
      apply_function(gradient_function(op.op->name), op, arrived, needed, gradients);
  }

  std::vector<Tensor> results;
  for (const Source& source : sources) {
    Tensor& result = results.emplace_back(gradients.of(source.tensor));
    if (!result.defined() && unconnected == UnconnectedGradients::zero) result = zero_gradient(source.tensor);
  }
  return results;
}

}  // namespace tfcpp::autodiff
