#pragma once

#include "core/function_body.h"
#include "graph/graph_data.h"

namespace tfcpp::graph {

/// A finished graph with parameters and results. Its side effects happen in the order of its nodes.
class FunctionGraph : public FunctionBody {
 public:
  /// The graph's captures follow `arguments` as parameters. `name` gets a suffix that makes it unique in the process,
  /// because libtensorflow may run an old body under a reused name.
  FunctionGraph(std::shared_ptr<GraphData> graph, std::vector<Output*> arguments, std::vector<Output*> results,
                std::string_view name);

  const std::string& name() const { return name_; }
  const std::vector<Output*>& parameters() const { return parameters_; }
  const std::vector<Output*>& results() const { return results_; }
  const std::vector<Tensor>& captured() const { return captured_; }
  /// The nodes that a call runs: those with side effects, and what they and the results need.
  const std::vector<const Node*>& body() const { return body_; }

  void add_to(proto::FunctionDefLibrary& library) const override;

 private:
  std::shared_ptr<GraphData> graph_;
  std::string name_;
  std::vector<Output*> parameters_;
  std::vector<Output*> results_;
  std::vector<Tensor> captured_;
  std::vector<const Node*> body_;
};

}  // namespace tfcpp::graph
