#pragma once

#include "graph/function_graph.h"

namespace tfcpp::proto {
class NodeDef;
}

namespace tfcpp::graph {

/// A node as it is stored. `name_of` gives the name under which each node goes.
NodeDef describe_node(const Node& node, const std::function<std::string(const Node&)>& name_of = &Node::name);

/// Also adds to `library` the functions that the node names.
void write_node(const NodeDef& node, proto::NodeDef& message, proto::FunctionDefLibrary& library);

/// Adds a function, and those that it calls, unless `library` has them.
void export_function(const FunctionGraph& function, proto::FunctionDefLibrary& library);

}  // namespace tfcpp::graph
