#include "graph/lower.h"

namespace tfcpp::graph {

engine::Program lower(std::span<const Node* const> nodes, std::span<Output* const> inputs,
                      std::span<Output* const> outputs) {
  engine::Program program;
  std::unordered_map<const Output*, engine::ValueId> ids;
  const auto define = [&](const Output& output, const Tensor& constant = {}) {
    program.values.push_back({output.spec, constant});
    const auto id = static_cast<engine::ValueId>(program.values.size()) - 1;
    ids.emplace(&output, id);  // An output that is also an input keeps the input's value.
    return id;
  };

  for (const Output* input : inputs) program.inputs.push_back(define(*input));
  for (const Node* node : nodes) {
    if (node->is("NoOp")) continue;
    if (node->is("Const")) {
      define(node->outputs[0], node->outputs[0].constant);
      continue;
    }
    engine::Program::Op op{node->op, node->attrs, node->device, {}, {}};
    for (const Output* input : node->inputs) op.inputs.push_back(ids.at(input));
    for (const Output& output : node->outputs) op.outputs.push_back(define(output));
    program.ops.push_back(std::move(op));
  }
  for (const Output* output : outputs) program.outputs.push_back(ids.at(output));
  return program;
}

}  // namespace tfcpp::graph
