#pragma once

#include <string>
#include <vector>

#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/graph/operation.h"

namespace tfcpp {

struct GraphFunctionOptions {
  /// Operations that each call runs for their effects.
  std::vector<Operation> targets{};
  std::string name = "function";
};

/// A function of the part of a graph that computes `outputs` from `inputs`. It can be called eagerly, while tracing, or
/// in any graph. If that part uses the graph's variables and their handles are not among `inputs`, it can be called
/// only in that graph.
ConcreteFunction function_from_graph(const std::vector<Tensor>& inputs, const std::vector<Tensor>& outputs,
                                     const GraphFunctionOptions& options = {});

}  // namespace tfcpp
