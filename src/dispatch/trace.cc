#include "dispatch/trace.h"

#include "core/thread_state.h"

namespace tfcpp {

std::vector<Parameter> parameters_like(std::span<const Tensor> tensors) {
  std::vector<Parameter> parameters;
  for (const Tensor& tensor : tensors) {
    const TensorSpec* variable = graph::view_of(tensor).variable;
    parameters.push_back({tensor.spec(), variable != nullptr ? std::optional(*variable) : std::nullopt});
  }
  return parameters;
}

ConcreteFunction trace(const ConcreteFunction::Body& body, const std::vector<Parameter>& parameters,
                       const TraceOptions& options) {
  const auto graph = std::make_shared<graph::GraphData>();
  graph::Tracing& tracing = graph->tracing.emplace();
  tracing.parent = thread_state().context.graph;
  tracing.captures_floats = options.captures_floats;
  const Scope finishing([&] { graph->tracing.reset(); });

  std::vector<graph::Output*> inputs;
  std::vector<Tensor> placeholders;
  for (const auto& [spec, variable, argument] : parameters) {
    graph::Output* input = inputs.emplace_back(&graph->add_placeholder(spec, "argument"));
    input->variable = variable;
    if (argument.defined()) tracing.arguments[input] = argument;
    placeholders.push_back(input->tensor());
  }

  std::vector<graph::Output*> results;
  {
    const Scope inside = scoped_set(thread_state().context, {.graph = graph, .tapes = {}});
    // The caller's device applies when the function is called, not for ever.
    const Scope unplaced = device("");
    for (const Tensor& result : body(placeholders)) results.push_back(&graph->resolve(result));
  }

  std::vector<Tensor> captured;
  for (const auto& [outer, inner] : tracing.captures) {
    captured.push_back(outer);
    inputs.push_back(inner);
  }
  if (options.created_variables != nullptr) *options.created_variables = tracing.variables_created > 0;
  if (tracing.parent && tracing.parent->tracing)
    tracing.parent->tracing->variables_created += tracing.variables_created;
  return {std::make_shared<graph::FunctionGraph>(graph, inputs, results, options.name), captured};
}

}  // namespace tfcpp
