#include "autodiff/split_function.h"

#include "autodiff/backward.h"
#include "dispatch/replay.h"

namespace tfcpp::autodiff {

SplitFunction::SplitFunction(const graph::FunctionGraph& function, const Request& request) {
  // The function is traced anew, because the gradient of a branch or loop inside it changes that node.
  const auto forward = [&](const std::vector<Tensor>& inputs) {
    const auto tape = Tape::start(false);
    const Scope finishing([&] { tape->finish(); });
    std::vector<Tensor> sources;
    for (const std::size_t source : request.sources) tape->watch(sources.emplace_back(inputs[source]));
    std::vector<Tensor> results = replay(function, inputs);

    std::vector<Parameter> arriving;
    arriving.reserve(request.targets.size());
    for (const std::size_t target : request.targets) arriving.push_back({gradient_spec(results[target])});
    const auto backward = [&](const std::vector<Tensor>& gradients) {
      std::vector<Target> targets(gradients.size());
      for (std::size_t i = 0; i < gradients.size(); ++i) targets[i] = {results[request.targets[i]], gradients[i]};
      return to_dense(autodiff::backward(tape->ops(), targets, sources, UnconnectedGradients::zero));
    };
    const ConcreteFunction traced = trace(backward, arriving, {.name = "gradient"});
    backward_ = traced;

    for (const Tensor& captured : traced.captured_inputs()) {
      const auto parameter =
          static_cast<std::size_t>(std::ranges::find(inputs, captured.id(), &Tensor::id) - inputs.begin());
      if (parameter < inputs.size() && request.is_available[parameter]) {
        captured_.emplace_back(parameter);
        continue;
      }
      captured_.emplace_back();
      residual_specs_.push_back(results.emplace_back(captured).spec());
    }
    return results;
  };
  forward_ = trace(forward, request.parameters, {.name = "forward"});
}

std::vector<Tensor> SplitFunction::forward(std::span<const Tensor> inputs) const { return forward_.value()(inputs); }

std::vector<Tensor> SplitFunction::backward(std::vector<Tensor> target_gradients, std::span<const Tensor> inputs,
                                            std::span<const Tensor> residuals) const {
  auto residual = residuals.begin();
  for (const auto& parameter : captured_) target_gradients.push_back(parameter ? inputs[*parameter] : *residual++);
  return replay(graph::FunctionGraph::of(backward_), target_gradients);
}

std::vector<std::vector<bool>> dependencies(const graph::FunctionGraph& function) {
  const auto blocks_gradient = [](const graph::Output* output) { return !can_have_gradient(output->spec.dtype); };
  std::vector<std::vector<bool>> table;
  for (const graph::Output* result : function.results()) {
    const auto ancestors = blocks_gradient(result) ? std::vector<const graph::Node*>()
                                                   : graph::with_ancestors({result->node}, blocks_gradient);
    auto& row = table.emplace_back();
    for (const graph::Output* parameter : function.parameters())
      row.push_back(std::ranges::find(ancestors, parameter->node) != ancestors.end());
  }
  return table;
}

}  // namespace tfcpp::autodiff
