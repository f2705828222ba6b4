#pragma once

#include <unordered_map>
#include <vector>

#include "graph/function_graph.h"

namespace tfcpp {

using ReplayedValues = std::unordered_map<const graph::Output*, Tensor>;

/// Dispatches a node's op again, on the inputs in `values`, and adds its outputs to them.
void replay_node(const graph::Node& node, ReplayedValues& values);

/// Calls a function by dispatching its ops one by one, so that the thread's graph and tapes see each of them.
/// `inputs` includes the captures.
std::vector<Tensor> replay(const graph::FunctionGraph& function, std::span<const Tensor> inputs);

/// Computes now a tensor of the function that is being traced, from the arguments of the call that caused the trace.
Tensor evaluate_while_tracing(const Tensor& symbolic);

}  // namespace tfcpp
