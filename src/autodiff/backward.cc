#include "autodiff/backward.h"

#include <unordered_set>

#include "autodiff/rule.h"
#include "ops/arguments.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::autodiff {
namespace {

using Ids = std::unordered_set<const void*>;

/// The gradients that have reached each tensor so far.
class Gradients {
 public:
  void add(const Tensor& tensor, const Tensor& gradient) {
    if (!gradient.defined()) return;
    Tensor& sum = sums_[tensor.id()];
    sum = sum.defined() ? sum + gradient : gradient;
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

const Rule& rule_for(const RecordedOp& op) {
  const auto found = rules().find(op.op->name);
  if (found == rules().end()) {
    throw NotFoundError("Op ", op.op->name,
                        " has no gradient rule. If no gradient should flow through it, use tf::stop_gradient");
  }
  const auto complex = [](const Tensor& tensor) { return is_complex(tensor.dtype()); };
  if (!found->second.handles_complex &&
      (std::ranges::any_of(op.inputs, complex) || std::ranges::any_of(op.outputs, complex))) {
    throw UnimplementedError("Op " + op.op->name + " has no gradient rule for complex numbers");
  }
  return found->second;
}

void pass_back(const RecordedOp& op, std::span<const Tensor> arrived, const Ids& needed, Gradients& gradients) {
  const Rule& rule = rule_for(op);
  const Attrs attrs = op.op->complete_attrs(op.inputs, op.attrs);
  for (std::size_t i = 0; i < op.inputs.size(); ++i) {
    const Formula formula = i < rule.formulas.size() ? rule.formulas[i] : rule.repeats ? rule.formulas.back() : nullptr;
    const Tensor& input = op.inputs[i];
    if (formula == nullptr || !needed.contains(input.id())) continue;
    const Tensor gradient = formula({op, attrs, arrived, i});
    gradients.add(input, rule.broadcasts ? unbroadcast(gradient, input) : gradient);
  }
}

Tensor seed_for(const Tensor& target, const Tensor& given) {
  if (!given.defined()) return ones_like(target);
  if (given.dtype() != target.dtype() || !given.shape().is_compatible_with(target.shape())) {
    throw InvalidArgumentError("gradient: expected output_gradients to be ", target.spec(), " like the target, got ",
                               given.spec());
  }
  return given;
}

}  // namespace

std::vector<Tensor> backward(std::span<const RecordedOp> ops, const Tensor& target, const Sources& sources,
                             const GradientOptions& options, const std::function<bool(const Tensor&)>& is_watched) {
  Ids source_ids;
  for (const Source& source : sources) {
    if (can_have_gradient(source.value.dtype) && is_watched(source.tensor)) source_ids.insert(source.tensor.id());
  }
  const Ids needed = descendants(ops, source_ids);
  const auto is_needed = [&](const Tensor& tensor) { return needed.contains(tensor.id()); };

  Gradients gradients;
  if (can_have_gradient(target.dtype()) && is_needed(target))
    gradients.add(target, seed_for(target, options.output_gradients));
  for (const RecordedOp& op : std::views::reverse(ops)) {
    Tensors arrived;
    for (const Tensor& output : op.outputs) {
      arrived.push_back(gradients.of(output));
      if (!source_ids.contains(output.id())) gradients.forget(output);
    }
    if (std::ranges::any_of(arrived, &Tensor::defined) && std::ranges::any_of(op.inputs, is_needed))
      pass_back(op, arrived, needed, gradients);
  }

  std::vector<Tensor> results;
  for (const Source& source : sources) {
    Tensor& result = results.emplace_back(gradients.of(source.tensor));
    if (result.defined() || options.unconnected_gradients == UnconnectedGradients::none) continue;
    result =
        source.tensor.dtype() == resource ? zeros(source.value.shape, {source.value.dtype}) : zeros_like(source.tensor);
  }
  return results;
}

}  // namespace tfcpp::autodiff
