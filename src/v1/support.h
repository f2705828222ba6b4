#pragma once

#include <string>

#include "tfcpp/dispatch/execute.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp::v1 {

/// Lets a function that is given a graph's tensor be called outside `Graph::as_default`.
inline Scope in_graph_of(const Tensor& tensor) {
  if (executing_eagerly() && tensor.is_symbolic()) return Operation(tensor).graph().as_default();
  return Scope([] {});
}

/// Whether nodes of this type are variables from before resources, whose output is a reference to their value.
inline bool is_reference_variable(const std::string& op_type) {
  return op_type == "VariableV2" || op_type == "Variable";
}
inline bool is_variable(const std::string& op_type) {
  return op_type == "VarHandleOp" || is_reference_variable(op_type);
}

/// The node that "node", "node:1" or "^node" names.
inline std::string node_of(std::string_view reference) {
  if (reference.starts_with('^')) reference.remove_prefix(1);
  return std::string(reference.substr(0, reference.find(':')));
}

}  // namespace tfcpp::v1
