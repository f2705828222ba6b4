#pragma once

#include "graph/graph_data.h"

namespace tfcpp::graph {

/// Chains the side effects that `body` adds to `graph`, and returns the last. Null if there has been none.
Node* order_effects(GraphData& graph, const std::function<void()>& body);

}  // namespace tfcpp::graph
