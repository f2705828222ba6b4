#include "dispatch/replay.h"

#include "core/functional_ops.h"
#include "core/thread_state.h"
#include "dispatch/dispatch.h"
#include "dispatch/tape.h"
#include "tfcpp/dispatch/execute.h"

namespace tfcpp {
namespace {

/// As `If` and `While` read a predicate: a scalar is true unless it is zero or "", and any other tensor unless empty.
bool is_true(const Tensor& predicate) {
  if (predicate.rank() != 0) return predicate.size() > 0;
  if (predicate.dtype() == string) return !predicate.values<std::string>()[0].empty();
  if (predicate.dtype() == bool_) return predicate.item<bool>();
  return execute("Cast", {predicate}, {{"DstT", bool_}})[0].item<bool>();
}

/// The results of an op that calls functions, from replaying those too. Nothing if it is any other op.
std::optional<std::vector<Tensor>> unroll(const graph::Node& node, std::span<const Tensor> inputs) {
  const auto function = [&](const char* attr) -> const auto& {
    return graph::FunctionGraph::of(node.attrs.get<FunctionRef>(attr));
  };
  const std::string& type = node.op->name;
  if (is_call_op(type)) return replay(function("f"), inputs);
  // A graph keeps a branch or a loop whole. Only an eager tape needs to see inside.
  if (thread_state().context.graph || !Tape::any_recording()) return std::nullopt;
  if (is_branch_op(type))
    return replay(function(is_true(inputs[0]) ? "then_branch" : "else_branch"), inputs.subspan(1));
  if (is_case_op(type)) {
    const auto& branches = node.attrs.get<std::vector<FunctionRef>>("branches");
    // Any index out of range, a negative one too, means the last branch.
    const auto index = std::min(static_cast<std::size_t>(inputs[0].item<std::int32_t>()), branches.size() - 1);
    return replay(graph::FunctionGraph::of(branches.at(index)), inputs.subspan(1));
  }
  if (!is_loop_op(type)) return std::nullopt;
  std::vector<Tensor> values(inputs.begin(), inputs.end());
  while (is_true(replay(function("cond"), values).at(0))) values = replay(function("body"), values);
  return values;
}

}  // namespace

void replay_node(const graph::Node& node, ReplayedValues& values) {
  if (node.is("NoOp")) return;
  if (node.is("Const")) {
    // The very tensor that was captured, which a tape may be watching.
    values.emplace(&node.outputs[0], node.outputs[0].constant);
    return;
  }
  Tensors inputs;
  for (const graph::Output* input : node.inputs) inputs.push_back(values.at(input));
  const Scope placed = device(node.device.empty() ? thread_state().device : node.device);
  const auto unrolled = unroll(node, inputs);
  const Tensors outputs =
      unrolled ? Tensors(unrolled->begin(), unrolled->end()) : dispatch(*node.op, inputs, node.attrs);
  if (outputs.size() != node.outputs.size())
    throw InvalidArgumentError(node.op->name, ": expected its function to return ", node.outputs.size(),
                               " tensors, got ", outputs.size());
  for (const graph::Output& output : node.outputs) {
    outputs[output.index].set_shape(output.spec.shape);
    values.emplace(&output, outputs[output.index]);
  }
}

std::vector<Tensor> replay(const graph::FunctionGraph& function, std::span<const Tensor> inputs) {
  if (inputs.size() != function.parameters().size())
    throw InvalidArgumentError(function.name(), ": expected ", function.parameters().size(), " tensors, got ",
                               inputs.size());
  ReplayedValues values;
  for (std::size_t i = 0; i < inputs.size(); ++i) values[function.parameters()[i]] = inputs[i];
  for (const graph::Node* node : function.body()) replay_node(*node, values);
  std::vector<Tensor> results;
  results.reserve(function.results().size());
  for (const graph::Output* result : function.results()) results.push_back(values.at(result));
  return results;
}

Tensor evaluate_while_tracing(const Tensor& symbolic) {
  if (!symbolic.is_symbolic()) return symbolic;
  const graph::Output& wanted = graph::output_of(symbolic);
  const auto& tracing = wanted.node->graph->tracing;
  if (!tracing)
    throw InvalidArgumentError("A variable's initial value is the symbolic tensor '", wanted.name(),
                               "', but its graph is not being built");
  ReplayedValues values = tracing->arguments;
  const Scope eager = eager_scope();
  for (const graph::Node* node : graph::with_ancestors({wanted.node})) {
    if (!node->is("Placeholder")) {
      replay_node(*node, values);
    } else if (const auto capture = std::ranges::find(tracing->captures, &node->outputs[0], &graph::Capture::inner);
               capture != tracing->captures.end()) {
      values[capture->inner] = evaluate_while_tracing(capture->outer);
    } else if (!values.contains(&node->outputs[0])) {
      throw InvalidArgumentError("A variable's initial value depends on '", node->name, "', which has no value yet");
    }
  }
  return values.at(&wanted);
}

}  // namespace tfcpp
