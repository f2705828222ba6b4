#include "autodiff/backward.h"

#include <unordered_set>

#include "autodiff/formulas.h"
#include "autodiff/gradient_sum.h"
#include "core/functional_ops.h"
#include "core/immortal.h"
#include "graph/node.h"
#include "graph/saved_gradient.h"

namespace tfcpp::autodiff {
namespace {

using Ids = std::unordered_set<const void*>;
using Predicate = std::function<bool(const Tensor&)>;

/// The gradients that have reached each tensor so far.
class Gradients {
 public:
  void add(const Tensor& tensor, const Gradient& gradient) {
    if (gradient.defined()) sums_[tensor.id()].add(with_shape_of(tensor, gradient));
  }
  Gradient of(const Tensor& tensor) const {
    const auto found = sums_.find(tensor.id());
    return found == sums_.end() ? Gradient() : with_shape_of(tensor, found->second.total());
  }
  void forget(const Tensor& tensor) { sums_.erase(tensor.id()); }

 private:
  static Gradient with_shape_of(const Tensor& tensor, const Gradient& gradient) {
    if (gradient.slices() == nullptr && tensor.dtype() != resource) gradient.to_dense().set_shape(tensor.shape());
    return gradient;
  }

  std::unordered_map<const void*, GradientSum> sums_;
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

void apply_rule(const Rule& rule, const RecordedOp& op, Tensors arrived, const Predicate& is_needed,
                Gradients& gradients) {
  for (Tensor& gradient : arrived) {
    if (rule.holomorphic && gradient.defined()) gradient = conjugated(gradient);
  }
  const Attrs attrs = op.op->complete_attrs(op.inputs, op.attrs);
  Step step{op, attrs, arrived, is_needed};
  const std::vector<Tensor> joint = rule.joint != nullptr ? rule.joint(step) : std::vector<Tensor>();
  for (std::size_t i = 0; i < op.inputs.size(); ++i) {
    const Tensor& input = op.inputs[i];
    if (!is_needed(input)) continue;
    if (const auto slices = i == 0 && rule.slices != nullptr ? rule.slices(step) : std::nullopt) {
      gradients.add(input, *slices);
      continue;
    }
    step.wanted = i;
    const Formula formula = i < rule.formulas.size() ? rule.formulas[i] : rule.repeats ? rule.formulas.back() : nullptr;
    Tensor gradient = formula != nullptr ? formula(step) : i < joint.size() ? joint[i] : Tensor();
    if (!gradient.defined()) continue;
    if (rule.broadcasts) gradient = unbroadcast(gradient, input);
    if (rule.holomorphic) gradient = conjugated(gradient);
    gradients.add(input, input.dtype() == resource ? gradient : cast(gradient, input.dtype()));
  }
}

/// The op type whose rule applies, which Python's `gradient_override_map` may have changed. On an IdentityN the same
/// attribute names a custom gradient, and on a call the usual one.
const std::string& gradient_type(const RecordedOp& op) {
  const std::string& own = op.op->name;
  const AttrValue* attr = op.attrs.find(graph::kGradientTypeAttr);
  if (attr == nullptr || own == "IdentityN" || is_call_op(own)) return own;
  const auto& named = attr->get<std::string>(graph::kGradientTypeAttr);
  // Any other rule would read inputs and attributes that this op may lack.
  const bool can_pass_through =
      op.inputs.size() == 1 && op.outputs.size() == 1 && op.inputs[0].dtype() == op.outputs[0].dtype();
  if (named == own || (named == "Identity" && can_pass_through)) return named;
  throw NotFoundError("Op ", own, " was given the gradient '", named,
                      "' by Python's gradient_override_map, and only 'Identity' on an op of one input can be used. "
                      "Export the model with tf.custom_gradient in its place");
}

const Rule& rule_for(const RecordedOp& op) {
  static const Immortal<Rule> custom(jointly([](S s) { return s.op.custom(s.grads()); }));
  static const Immortal<Rule> registered(jointly(registered_gradients));
  if (op.custom) return *custom;
  const auto found = rules().find(gradient_type(op));
  return found != rules().end() ? found->second : *registered;
}

/// Passes the gradients of an op's outputs on to its inputs.
void step_back(const RecordedOp& op, std::span<const Gradient> arrived, const Predicate& is_needed,
               Gradients& gradients) {
  const Rule& rule = rule_for(op);
  if (rule.is_identity) {
    gradients.add(op.inputs[0], arrived[0]);
    return;
  }
  Tensors dense;
  for (const Gradient& gradient : arrived) {
    const Tensor& output = op.outputs[dense.size()];
    dense.push_back(gradient.to_dense());
    if (gradient.slices() != nullptr && output.dtype() != resource) dense.back().set_shape(output.shape());
  }
  apply_rule(rule, op, std::move(dense), is_needed, gradients);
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

RecordedOp as_recorded(graph::Node& node) {
  RecordedOp op{node.op, node.attrs};
  for (graph::Output* input : node.inputs) op.inputs.push_back(input->tensor());
  for (graph::Output& output : node.outputs) op.outputs.push_back(output.tensor());
  return op;
}

std::vector<Variable> variables_of(const Tape& tape) {
  std::vector<Variable> variables;
  std::ranges::transform(tape.variables(), std::back_inserter(variables), Variable::from_handle);
  return variables;
}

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

std::vector<Gradient> backward(std::span<const RecordedOp> ops, std::span<const Target> targets, const Sources& sources,
                               UnconnectedGradients unconnected, const std::function<bool(const Tensor&)>& is_watched) {
  Ids source_ids;
  for (const Source& source : sources) {
    if (can_have_gradient(source.value.dtype) && (!is_watched || is_watched(source.tensor)))
      source_ids.insert(source.tensor.id());
  }
  const Ids needed = descendants(ops, source_ids);
  const Predicate is_needed = [&](const Tensor& tensor) { return needed.contains(tensor.id()); };

  Gradients gradients;
  for (const Target& target : targets) {
    if (can_have_gradient(target.tensor.dtype()) && is_needed(target.tensor))
      gradients.add(target.tensor, seed_for(target));
  }
  for (const RecordedOp& op : std::views::reverse(ops)) {
    SmallVector<Gradient, 2> arrived;
    for (const Tensor& output : op.outputs) {
      arrived.push_back(gradients.of(output));
      if (!source_ids.contains(output.id())) gradients.forget(output);
    }
    if (std::ranges::any_of(arrived, &Gradient::defined) && std::ranges::any_of(op.inputs, std::cref(is_needed)))
      step_back(op, arrived, is_needed, gradients);
  }

  std::vector<Gradient> results;
  for (const Source& source : sources) {
    Gradient& result = results.emplace_back(gradients.of(source.tensor));
    if (!result.defined() && unconnected == UnconnectedGradients::zero) result = zero_gradient(source.tensor);
  }
  return results;
}

std::vector<Gradient> backward(Tape& tape, std::span<const Target> targets, const Sources& sources,
                               UnconnectedGradients unconnected) {
  ++tape.pauses;
  const Scope paused([&] { --tape.pauses; });
  // An op that was recorded for another input says nothing complete about a source that nobody watched.
  return backward(tape.ops(), targets, sources, unconnected,
                  [&](const Tensor& source) { return tape.watches(source); });
}

std::vector<Tensor> to_dense(const std::vector<Gradient>& gradients) {
  std::vector<Tensor> dense(gradients.size());
  std::ranges::transform(gradients, dense.begin(), &Gradient::to_dense);
  return dense;
}

}  // namespace tfcpp::autodiff
