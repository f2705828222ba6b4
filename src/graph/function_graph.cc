#include "graph/function_graph.h"

#include "graph/compute.h"
#include "graph/export.h"
#include "graph/lower.h"

namespace tfcpp::graph {

FunctionGraph::FunctionGraph(std::shared_ptr<GraphData> graph, std::vector<Output*> parameters,
                             std::vector<Output*> results, std::string_view name)
    : graph_(std::move(graph)), parameters_(std::move(parameters)), results_(std::move(results)) {
  static constinit std::atomic<std::uint64_t> count = 0;
  name_ = detail::concat(name, '_', ++count);

  std::vector<const Node*> roots;
  roots.reserve(results_.size());
  for (const Output* result : results_) roots.push_back(result->node);
  for (const Node& node : graph_->nodes()) {
    if (node.op->is_stateful && !node.is("ReadVariableOp")) roots.push_back(&node);
  }
  std::vector<bool> is_parameter(graph_->nodes().size());
  for (const Output* parameter : parameters_) is_parameter[parameter->node->id] = true;
  body_ = with_ancestors(roots);
  std::erase_if(body_, [&](const Node* node) { return is_parameter[node->id]; });

  // A few functions that each call the next twice would otherwise fill the memory.
  constexpr std::size_t kMostInlinedOps = 4'000'000;
  inlined_size_ = body_.size();
  for (const Node* node : body_) {
    for (const FunctionRef& function : functions_in(node->attrs)) {
      if (const auto* callee = dynamic_cast<const FunctionGraph*>(function.body.get()))
        inlined_size_ += callee->inlined_size_;
    }
  }
  if (inlined_size_ > kMostInlinedOps) {
    throw ResourceExhaustedError("A function is limited to ", kMostInlinedOps, " ops, with those that it calls, and '",
                                 name, "' has ", inlined_size_);
  }
}

const FunctionGraph& FunctionGraph::of(const FunctionRef& function) {
  if (!function.body) throw NotFoundError("There is no function named '", function.name, "'");
  return static_cast<const FunctionGraph&>(*function.body);
}

bool FunctionGraph::is_stateful() const {
  return std::ranges::any_of(body_, [](const Node* node) { return node->op->is_stateful; });
}

const engine::Executable& FunctionGraph::executable() const {
  std::call_once(lowered_, [&] {
    executable_ = std::make_unique<engine::Executable>(lower(body_, parameters_, results_), compute);
  });
  return *executable_;
}

std::vector<Tensor> FunctionGraph::run(std::span<const Tensor> inputs) const {
  const auto spec_of = [](const Output* parameter) { return parameter->spec; };
  const auto fits = [](const Output* parameter, const Tensor& input) {
    return parameter->spec.dtype == input.dtype() && parameter->spec.shape.is_compatible_with(input.shape());
  };
  if (!std::ranges::equal(parameters_, inputs, fits)) {
    throw InvalidArgumentError(name_, ": expected ", detail::join(std::views::transform(parameters_, spec_of)),
                               ", got ", detail::join(std::views::transform(inputs, &Tensor::spec)));
  }
  return executable().run(inputs);
}

std::vector<Shape> FunctionGraph::result_shapes() const {
  std::vector<Shape> shapes;
  shapes.reserve(results_.size());
  for (const Output* result : results_) shapes.push_back(result->spec.shape);
  return shapes;
}

void FunctionGraph::explain(Explanation& explanation) const { executable().explain(explanation); }

void FunctionGraph::add_to(proto::FunctionDefLibrary& library) const { export_function(*this, library); }

}  // namespace tfcpp::graph
