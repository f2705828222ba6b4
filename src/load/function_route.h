#pragma once

#include "load/route.h"
#include "load/variables.h"

namespace tfcpp::loading {

/// A model's lookup tables as eager resources, which are its own and are freed with it.
class EagerTables {
 public:
  static bool can_hold(const StoredNode& node);
  const Tensor& handle(const StoredNode& node, const StoredGraph& graph);

 private:
  std::map<std::string, Tensor> handles_;
};

/// The request as one function of eager variables and tables, which the engine runs and tapes see through. Null if it
/// needs a session. `nodes` are those that it needs.
std::unique_ptr<Route> make_function_route(const Request& request, const std::vector<TensorSpec>& feed_specs,
                                           const StoredNodes& nodes, StoredGraph& graph, ModelVariables& variables,
                                           EagerTables& tables);
std::unique_ptr<Route> make_function_route(ConcreteFunction function);

}  // namespace tfcpp::loading
