#pragma once

#include "core/function_body.h"
#include "engine/executable.h"
#include "graph/graph_data.h"

namespace tfcpp::graph {

/// A finished graph with parameters and results. Its side effects happen in the order of its nodes.
class FunctionGraph : public FunctionBody {
 public:
  /// `name` gets a suffix that makes it unique in the process, because libtensorflow may run an old body under a
  /// reused name.
  FunctionGraph(std::shared_ptr<GraphData> graph, std::vector<Output*> parameters, std::vector<Output*> results,
                std::string_view name);

  /// Throws if the attribute has no body.
  static const FunctionGraph& of(const FunctionRef& function);

  const std::string& name() const { return name_; }
  const std::vector<Output*>& parameters() const { return parameters_; }
  const std::vector<Output*>& results() const { return results_; }
  /// The nodes that a call runs: those with side effects, and what they and the results need.
  const std::vector<const Node*>& body() const { return body_; }
  bool is_stateful() const;

  std::vector<Tensor> run(std::span<const Tensor> inputs) const override;
  std::vector<Shape> result_shapes() const override;
  void explain(Explanation& explanation) const override;
  void add_to(proto::FunctionDefLibrary& library) const override;

 private:
  const engine::Executable& executable() const;

  std::shared_ptr<GraphData> graph_;
  std::string name_;
  std::vector<Output*> parameters_;
  std::vector<Output*> results_;
  std::vector<const Node*> body_;
  std::size_t inlined_size_ = 0;
  mutable std::once_flag lowered_;
  mutable std::unique_ptr<engine::Executable> executable_;
};

}  // namespace tfcpp::graph
