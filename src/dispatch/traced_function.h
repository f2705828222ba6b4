#pragma once

#include <mutex>

#include "engine/executable.h"
#include "graph/function_graph.h"
#include "tfcpp/dispatch/concrete_function.h"

namespace tfcpp {

/// A function's graph, with the means to call it.
class TracedFunction : public graph::FunctionGraph {
 public:
  using FunctionGraph::FunctionGraph;

  /// `inputs` includes the captures.
  std::vector<Tensor> call(std::span<const Tensor> inputs) const;
  Explanation explain() const { return executable().explain(); }

 private:
  const engine::Executable& executable() const;

  mutable std::once_flag lowered_;
  mutable std::optional<engine::Executable> executable_;
};

struct TraceResult {
  std::shared_ptr<const TracedFunction> function;
  bool created_variables;
};

/// Runs `body` on placeholders. `arguments` are the eager values of the call that needs the trace, if there is one.
TraceResult trace(const ConcreteFunction::Body& body, const std::vector<TensorSpec>& specs,
                  std::span<const Tensor> arguments, std::string_view name);

}  // namespace tfcpp
