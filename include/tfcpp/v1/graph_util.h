#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/graph/session.h"
#include "tfcpp/v1/meta_graph.h"

/// Prepares a stored graph for inference. Nodes are named as "dense/Relu" or as "dense/Relu:0".
namespace tfcpp::v1::inline graph_util {

using NodeNames = std::vector<std::string>;

/// The nodes that `dest_nodes` need, in their old order.
GraphDef extract_sub_graph(const GraphDef& graph_def, const NodeNames& dest_nodes);

struct ConvertVariablesOptions {
  /// Unset, every variable is converted.
  std::optional<NodeNames> variable_names_whitelist{};
  NodeNames variable_names_blacklist{};
};

/// The nodes that the outputs need, with each variable a constant of its value in `session`. It is an error if one of
/// those nodes writes to such a variable.
GraphDef convert_variables_to_constants(const Session& session, const GraphDef& input_graph_def,
                                        const NodeNames& output_node_names,
                                        const ConvertVariablesOptions& options = {});

struct FreezeGraphOptions {
  /// A binary file to write the result to.
  std::filesystem::path output_graph{};
  bool clear_devices = true;
  std::optional<NodeNames> variable_names_whitelist{};
  NodeNames variable_names_blacklist{};
};

/// The same, with the values that a checkpoint has under the variables' names.
GraphDef freeze_graph(const GraphDef& input_graph, const std::string& input_checkpoint,
                      const NodeNames& output_node_names, const FreezeGraphOptions& options = {});
/// The same, with the values that the meta graph's saver restores.
GraphDef freeze_graph(const MetaGraphDef& input_meta_graph, const std::string& input_checkpoint,
                      const NodeNames& output_node_names, const FreezeGraphOptions& options = {});

/// Applies each of `transforms` in turn:
/// - "strip_unused_nodes" makes `inputs` placeholders, and keeps what `outputs` then need.
/// - "fold_constants" computes what does not depend on `inputs` or on state, and drops what is then unused.
/// - "remove_device" clears every node's device.
GraphDef transform_graph(const GraphDef& graph_def, const NodeNames& inputs, const NodeNames& outputs,
                         const std::vector<std::string>& transforms);

}  // namespace tfcpp::v1::inline graph_util
