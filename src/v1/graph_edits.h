#pragma once

#include "core/proto/graph.pb.h"
#include "tfcpp/v1/graph_util.h"

/// What the functions that edit stored graphs share.
namespace tfcpp::v1 {

bool has_node(const GraphDef& graph_def, const std::string& name);
void check_has_nodes(const GraphDef& graph_def, const NodeNames& names);
GraphDef without_devices(const GraphDef& graph_def);

/// Gives a node another type and attributes. It keeps its name, inputs and device.
void retype(proto::NodeDef& node, const std::string& op_type, const Attrs& attrs);
/// Makes a node a constant, with no inputs.
void make_constant(proto::NodeDef& node, const Tensor& value);

}  // namespace tfcpp::v1
