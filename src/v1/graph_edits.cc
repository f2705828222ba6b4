#include "v1/graph_edits.h"

#include <algorithm>
#include <unordered_map>

#include "core/proto_convert.h"
#include "graph/graph_data.h"
#include "v1/support.h"

namespace tfcpp::v1 {
namespace {

/// Its inputs, and the nodes that it must share a device with.
NodeNames needed_by(const proto::NodeDef& node) {
  NodeNames names(node.input().begin(), node.input().end());
  if (!node.attr().contains("_class")) return names;

  for (const std::string& entry : node.attr().at("_class").list().s()) {
    if (entry.starts_with(graph::kColocationPrefix)) names.push_back(entry.substr(graph::kColocationPrefix.size()));
  }
  return names;
}

}  // namespace

bool has_node(const GraphDef& graph_def, const std::string& name) {
  const std::string wanted = node_of(name);
  return std::ranges::any_of(graph_def.message().node(), [&](const auto& node) { return node.name() == wanted; });
}

void check_has_nodes(const GraphDef& graph_def, const NodeNames& names) {
  for (const std::string& name : names) {
    if (!has_node(graph_def, name)) throw NotFoundError("The graph has no node '", node_of(name), "'");
  }
}

GraphDef without_devices(const GraphDef& graph_def) {
  proto::GraphDef graph = graph_def.message();
  for (proto::NodeDef& node : *graph.mutable_node()) node.clear_device();
  for (proto::FunctionDef& function : *graph.mutable_library()->mutable_function()) {
    for (proto::NodeDef& node : *function.mutable_node_def()) node.clear_device();
  }
  return GraphDef(std::move(graph));
}

void retype(proto::NodeDef& node, const std::string& op_type, const Attrs& attrs) {
  node.set_op(op_type);
  node.clear_attr();
  node.DiscardUnknownFields();  // Among them is the type of its old outputs.
  for (const auto& [name, value] : attrs) (*node.mutable_attr())[name] = to_proto(value);
}

void make_constant(proto::NodeDef& node, const Tensor& value) {
  retype(node, "Const", {{"dtype", value.dtype()}, {"value", value}});
  node.clear_input();
}

GraphDef graph_util::extract_sub_graph(const GraphDef& graph_def, const NodeNames& dest_nodes) {
  check_has_nodes(graph_def, dest_nodes);
  const proto::GraphDef& whole = graph_def.message();
  std::unordered_map<std::string, const proto::NodeDef*> unreached;
  for (const proto::NodeDef& node : whole.node()) unreached.emplace(node.name(), &node);
  for (NodeNames pending = dest_nodes; !pending.empty();) {
    const auto reached = unreached.extract(node_of(pending.back()));
    pending.pop_back();
    if (reached) std::ranges::move(needed_by(*reached.mapped()), std::back_inserter(pending));
  }

  proto::GraphDef part;
  *part.mutable_library() = whole.library();
  *part.mutable_versions() = whole.versions();
  for (const proto::NodeDef& node : whole.node()) {
    if (!unreached.contains(node.name())) *part.add_node() = node;
  }
  return GraphDef(std::move(part));
}

}  // namespace tfcpp::v1
