#include <algorithm>
#include <set>

#include "tfcpp/v1/graph_util.h"
#include "v1/graph_edits.h"
#include "v1/support.h"

namespace tfcpp::v1::inline graph_util {
namespace {

/// A larger result stays as the ops that compute it, which are smaller to store.
constexpr std::int64_t kMaxFoldedBytes = std::int64_t{10} << 20U;

struct Endpoints {
  NodeNames inputs;
  NodeNames outputs;

  bool is_input(const std::string& node) const { return std::ranges::find(inputs, node, node_of) != inputs.end(); }
};

Graph imported(const GraphDef& graph_def) {
  const Graph graph;
  graph.import_graph_def(graph_def);
  return graph;
}

GraphDef strip_unused_nodes(const GraphDef& graph_def, const Endpoints& endpoints) {
  const Graph typed = imported(extract_sub_graph(graph_def, endpoints.inputs));
  proto::GraphDef graph = graph_def.message();
  for (proto::NodeDef& node : *graph.mutable_node()) {
    if (!endpoints.is_input(node.name())) continue;
    const std::vector<Tensor> outputs = typed.get_operation_by_name(node.name()).outputs();
    if (outputs.size() != 1)
      throw InvalidArgumentError("strip_unused_nodes: a placeholder cannot replace '", node.name(), "', which has ",
                                 outputs.size(), " outputs");
    retype(node, "Placeholder", {{"dtype", outputs[0].dtype()}, {"shape", outputs[0].shape()}});
    node.clear_input();
  }
  return extract_sub_graph(GraphDef(std::move(graph)), endpoints.outputs);
}

/// The nodes that follow something which may be fed, or that run only after other nodes or on one side of a branch.
std::set<std::string> unfoldable_nodes(const Graph& graph, const Endpoints& endpoints) {
  std::vector<Operation> pending = graph.get_operations();
  std::erase_if(pending, [&](const Operation& node) {
    const std::string& type = node.type();
    const bool routes = type.ends_with("Switch") || type.ends_with("Enter");
    return !endpoints.is_input(node.name()) && !routes && type != "PlaceholderWithDefault" &&
           node.control_inputs().empty();
  });
  std::set<std::string> names;
  while (!pending.empty()) {
    const Operation node = pending.back();
    pending.pop_back();
    if (!names.insert(node.name()).second) continue;
    for (const Tensor& output : node.outputs()) std::ranges::move(consumers(output), std::back_inserter(pending));
  }
  return names;
}

Tensor folded_value(const Operation& node) {
  const std::vector<Tensor> outputs = node.outputs();
  if (node.type() == "Const" || outputs.size() != 1) return {};
  const Tensor& output = outputs[0];
  if (output.dtype() == resource || output.dtype() == variant) return {};
  return output.size() > kMaxFoldedBytes / static_cast<std::int64_t>(size_of(output.dtype()))
             ? Tensor()
             : get_static_value(output);
}

GraphDef fold_constants(const GraphDef& graph_def, const Endpoints& endpoints) {
  NodeNames kept = endpoints.outputs;
  kept.insert(kept.end(), endpoints.inputs.begin(), endpoints.inputs.end());
  const GraphDef needed = extract_sub_graph(graph_def, kept);
  const Graph typed = imported(needed);
  const std::set<std::string> unfoldable = unfoldable_nodes(typed, endpoints);
  proto::GraphDef graph = needed.message();
  for (proto::NodeDef& node : *graph.mutable_node()) {
    if (unfoldable.contains(node.name())) continue;
    if (const Tensor value = folded_value(typed.get_operation_by_name(node.name())); value.defined())
      make_constant(node, value);
  }
  return extract_sub_graph(GraphDef(std::move(graph)), kept);
}

}  // namespace

GraphDef transform_graph(const GraphDef& graph_def, const NodeNames& inputs, const NodeNames& outputs,
                         const std::vector<std::string>& transforms) {
  check_has_nodes(graph_def, inputs);
  check_has_nodes(graph_def, outputs);
  if (outputs.empty()) throw InvalidArgumentError("transform_graph: expected at least one output");
  GraphDef result = graph_def;
  Endpoints endpoints{inputs, outputs};
  for (const std::string& transform : transforms) {
    if (transform == "strip_unused_nodes")
      result = strip_unused_nodes(result, endpoints);
    else if (transform == "fold_constants")
      result = fold_constants(result, endpoints);
    else if (transform == "remove_device")
      result = without_devices(result);
    else
      throw InvalidArgumentError("transform_graph: expected strip_unused_nodes, fold_constants or remove_device, got '",
                                 transform, "'");
    // An input that the outputs do not need may have gone.
    std::erase_if(endpoints.inputs, [&](const std::string& input) { return !has_node(result, input); });
  }
  return result;
}

}  // namespace tfcpp::v1::inline graph_util
