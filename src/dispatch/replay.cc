#include "dispatch/replay.h"

#include "core/thread_state.h"
#include "dispatch/dispatch.h"
#include "tfcpp/dispatch/execute.h"

namespace tfcpp {
namespace {

using Values = std::unordered_map<const graph::Output*, Tensor>;

void replay_node(const graph::Node& node, Values& values) {
  if (node.is("Const")) {
    // The very tensor that was captured, which a tape may be watching.
    values[node.outputs.data()] = node.outputs[0].constant;
    return;
  }
  Tensors inputs;
  for (const graph::Output* input : node.inputs) inputs.push_back(values.at(input));
  const Scope placed = device(node.device.empty() ? thread_state().device : node.device);
  const Tensors outputs = dispatch(*node.op, inputs, node.attrs);
  for (const graph::Output& output : node.outputs) values[&output] = outputs[output.index];
}

}  // namespace

std::vector<Tensor> replay(const graph::FunctionGraph& function, std::span<const Tensor> inputs) {
  Values values;
  for (std::size_t i = 0; i < inputs.size(); ++i) values[function.parameters()[i]] = inputs[i];
  for (const graph::Node* node : function.body()) replay_node(*node, values);
  std::vector<Tensor> results;
  for (const graph::Output* result : function.results()) results.push_back(values.at(result));
  return results;
}

Tensor evaluate_while_tracing(const Tensor& symbolic) {
  const graph::Output& wanted = graph::output_of(symbolic);
  const graph::GraphData& graph = *wanted.node->graph;
  Values values = graph.traced_arguments;
  for (const graph::Capture& capture : graph.captures()) values[capture.inner] = capture.outer;

  const Scope eager = init_scope();
  for (const graph::Node* node : graph::with_ancestors({wanted.node})) {
    if (!node->is("Placeholder")) {
      replay_node(*node, values);
    } else if (!values.contains(node->outputs.data())) {
      throw InvalidArgumentError("A variable's initial value depends on '", node->name, "', which has no value yet");
    }
  }
  return values.at(&wanted);
}

}  // namespace tfcpp
