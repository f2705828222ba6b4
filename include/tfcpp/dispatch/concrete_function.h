#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tfcpp/core/attr.h"
#include "tfcpp/core/explanation.h"

namespace tfcpp {

namespace graph {
class FunctionGraph;
}

namespace detail {
/// Adds a call's ops to the default graph, with their side effects in order.
std::vector<Tensor> call_inlined(const std::function<std::vector<Tensor>()>& call);
}  // namespace detail

/// One trace: a graph from a flat list of tensors to another. Copies share it, and any thread may call it.
class ConcreteFunction {
 public:
  using Body = std::function<std::vector<Tensor>(const std::vector<Tensor>&)>;

  /// Traces `body` on symbolic tensors of the given shapes and dtypes.
  ConcreteFunction(const Body& body, const std::vector<TensorSpec>& input_specs, std::string_view name = "function");
  ConcreteFunction(std::shared_ptr<const graph::FunctionGraph> graph, std::vector<Tensor> captured)
      : graph_(std::move(graph)), captured_(std::move(captured)) {}

  std::vector<Tensor> operator()(std::span<const Tensor> arguments) const;
  std::vector<Tensor> operator()(std::initializer_list<Tensor> arguments) const {
    return (*this)(std::span(arguments));
  }

  const std::string& name() const;
  std::vector<TensorSpec> input_specs() const;
  std::vector<TensorSpec> output_specs() const;
  /// The handles that it closed over. A raw op that takes the function must pass them after its arguments.
  const std::vector<Tensor>& captured_inputs() const { return captured_; }
  const graph::FunctionGraph& graph() const { return *graph_; }
  Explanation explain() const;

  /// For an op's attribute.
  operator FunctionRef() const;

 private:
  std::shared_ptr<const graph::FunctionGraph> graph_;
  std::vector<Tensor> captured_;
};

}  // namespace tfcpp
