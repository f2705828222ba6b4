#pragma once

#include "graph/graph_data.h"

namespace tfcpp::graph {

/// Gives a node the outputs that it lacks, with all that is known of them before the graph runs.
void infer_outputs(Node& node);

}  // namespace tfcpp::graph
