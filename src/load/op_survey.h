#pragma once

#include "graph/node.h"
#include "tfcpp/load/model.h"

/// Questions about the ops of some nodes, and of the functions that those call.
namespace tfcpp::loading {

using Nodes = std::span<const graph::Node* const>;

/// Whether an op keeps state that only a session can own and free, or needs its scheduler.
bool needs_session(const OpDef& op);

/// The first node for which `test` holds, or null.
const graph::Node* find_node(Nodes nodes, const std::function<bool(const graph::Node&)>& test);

/// It errs toward yes.
bool may_write_variable(const graph::Node& node);

/// With `on_engine` false, no op counts as native.
std::vector<OpUse> count_ops(Nodes nodes, bool on_engine);

}  // namespace tfcpp::loading
