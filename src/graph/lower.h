#pragma once

#include "engine/program.h"
#include "graph/graph_data.h"

namespace tfcpp::graph {

/// The engine's form of `nodes`, which are in the order that they must run.
engine::Program lower(std::span<const Node* const> nodes, std::span<Output* const> inputs,
                      std::span<Output* const> outputs);

}  // namespace tfcpp::graph
