// Computes a graph's tensor from its constants.
#include "graph/compute.h"
#include "graph/graph_data.h"

namespace tfcpp {

Tensor get_static_value(const Tensor& tensor) {
  using graph::Output;
  if (!tensor.is_symbolic()) return tensor;
  const Output& wanted = graph::output_of(tensor);
  const auto locked = wanted.node->graph->lock();
  if (wanted.constant.defined()) return wanted.constant;

  const auto nodes =
      graph::with_ancestors({wanted.node}, [](const Output* input) { return input->constant.defined(); });
  const auto varies = [](const graph::Node* node) {
    return node->op->is_stateful || node->op->name.starts_with("Placeholder") || node->is("Merge") ||
           node->is("Switch") || node->is("Enter");
  };
  if (std::ranges::any_of(nodes, varies)) return {};

  std::unordered_map<const Output*, Tensor> values;
  try {
    for (const graph::Node* node : nodes) {
      if (node->is("Const") || node->is("NoOp")) continue;
      Tensors inputs;
      for (const Output* input : node->inputs)
        inputs.push_back(input->constant.defined() ? input->constant : values.at(input));
      const Tensors outputs = graph::compute(*node->op, inputs, node->attrs, "");
      for (const Output& output : node->outputs) values[&output] = outputs[output.index];
    }
  } catch (const InvalidArgumentError&) {
    return {};  // It has no value. A run will say why.
  }
  return values.at(&wanted);
}

}  // namespace tfcpp
