#include "tfcpp/graph/graph_def.h"

#include "core/proto_convert.h"
#include "core/text_format.h"
#include "graph/export.h"
#include "graph/importer.h"
#include "tfcpp/core/file.h"

namespace tfcpp {

GraphDef::GraphDef() : GraphDef(proto::GraphDef()) {}
GraphDef::GraphDef(proto::GraphDef message) : message_(std::make_shared<const proto::GraphDef>(std::move(message))) {}

GraphDef GraphDef::from_bytes(std::string_view bytes) {
  proto::GraphDef message;
  parse_bytes(bytes, message, "GraphDef");
  return GraphDef(std::move(message));
}

GraphDef GraphDef::from_text(std::string_view text) {
  proto::GraphDef message;
  parse_text(text, message, "GraphDef");
  return GraphDef(std::move(message));
}

std::string GraphDef::to_bytes() const { return tfcpp::to_bytes(*message_, "GraphDef"); }
std::string GraphDef::to_text() const { return tfcpp::to_text(*message_); }

std::vector<NodeDef> GraphDef::nodes() const {
  std::vector<NodeDef> nodes;
  for (const proto::NodeDef& node : message_->node()) {
    nodes.push_back(
        {node.name(), node.op(), {node.input().begin(), node.input().end()}, node.device(), graph::read_attrs(node)});
  }
  return nodes;
}

GraphDef GraphDef::with_nodes(const std::vector<NodeDef>& nodes) const {
  proto::GraphDef changed;
  *changed.mutable_versions() = message_->versions();
  *changed.mutable_library() = message_->library();
  for (const NodeDef& node : nodes) graph::write_node(node, *changed.add_node(), *changed.mutable_library());
  return GraphDef(std::move(changed));
}

std::filesystem::path io::write_graph(const GraphDef& graph_def, const std::filesystem::path& logdir,
                                      const std::string& name, const WriteGraphOptions& options) {
  detail::make_folder_for(logdir / name);
  detail::replace_file(logdir / name, options.as_text ? graph_def.to_text() : graph_def.to_bytes());
  return logdir / name;
}

GraphDef io::read_graph(const std::filesystem::path& path) {
  const std::string content = detail::read_file(path);
  try {
    GraphDef graph_def = is_binary_graph(content) ? GraphDef::from_bytes(content) : GraphDef::from_text(content);
    const auto& nodes = graph_def.message().node();
    if (nodes.empty() || nodes[0].op().empty())
      throw DataLossError("It has no nodes. A meta graph or a SavedModel is not a GraphDef");
    return graph_def;
  } catch (const DataLossError& error) {
    throw DataLossError("Cannot read the graph '", path.string(), "': ", error.what());
  }
}

}  // namespace tfcpp
