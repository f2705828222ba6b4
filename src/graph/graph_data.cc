#include "graph/graph_data.h"

#include <unordered_set>

#include "core/schema.h"
#include "core/variable_storage.h"
#include "graph/infer.h"

namespace tfcpp::graph {

Tensor Output::tensor() { return Tensor(std::shared_ptr<detail::TensorData>(node->graph->shared_from_this(), this)); }

Output& output_of(const Tensor& symbolic) { return static_cast<Output&>(*symbolic.shared_data()); }

Node& GraphData::add_node(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, std::string_view name,
                          const std::string& device) {
  Node node{.graph = this,
            .name = {},
            .op = &op,
            .attrs = op.complete_attrs(inputs, attrs),
            .device = device,
            .inputs = {},
            .outputs = {}};
  for (const Tensor& input : inputs) node.inputs.push_back(&resolve(input));
  infer_outputs(node);

  node.id = static_cast<int>(nodes_.size());
  node.name = unique_name(name.empty() ? op.name : name);
  Node& added = nodes_.emplace_back(std::move(node));
  for (Output& output : added.outputs) output.node = &added;
  return added;
}

Output& GraphData::add_placeholder(const TensorSpec& spec, std::string_view name) {
  return add_node(schema::get("Placeholder"), {}, {{"dtype", spec.dtype}, {"shape", spec.shape}}, name, "").outputs[0];
}

Output& GraphData::resolve(const Tensor& tensor) {
  if (tensor.is_symbolic()) {
    Output& output = output_of(tensor);
    if (output.node->graph == this) return output;
    throw InvalidArgumentError(
        "Tensor '", output.node->name, ":", output.index,
        "' belongs to another graph. A tensor cannot leave the function that traced it, except as a result");
  }
  if (const auto found = resolved_.find(tensor.id()); found != resolved_.end()) return *found->second;

  Output* output = nullptr;
  if (tensor.dtype() == resource || tensor.dtype() == variant) {
    output = &add_placeholder(tensor.spec(), "capture");
    if (const VariableStorage* variable = VariableStorage::of(tensor)) output->variable = variable->spec();
    captures_.push_back({tensor, output});
  } else {
    output = add_node(schema::get("Const"), {}, {{"dtype", tensor.dtype()}, {"value", tensor}}, "", "").outputs.data();
  }
  resolved_.emplace(tensor.id(), output);
  return *output;
}

std::string GraphData::unique_name(std::string_view wanted) {
  std::string name(wanted);
  int& uses = name_uses_[name];
  if (uses++ == 0) return name;
  while (name_uses_.contains(name)) name = detail::concat(wanted, '_', uses++ - 1);
  --uses;
  name_uses_[name] = 1;
  return name;
}

std::vector<const Node*> with_ancestors(std::vector<const Node*> roots) {
  std::unordered_set<const Node*> seen;
  std::vector<const Node*> found;
  while (!roots.empty()) {
    const Node* node = roots.back();
    roots.pop_back();
    if (!seen.insert(node).second) continue;
    found.push_back(node);
    for (const Output* input : node->inputs) roots.push_back(input->node);
  }
  std::ranges::sort(found, {}, &Node::id);
  return found;
}

}  // namespace tfcpp::graph
