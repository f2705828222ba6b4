#include "tfcpp/dispatch/concrete_function.h"

#include "core/schema.h"
#include "core/thread_state.h"
#include "dispatch/dispatch.h"
#include "dispatch/replay.h"
#include "dispatch/tape.h"
#include "dispatch/trace.h"
#include "graph/scopes.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {
namespace {

std::vector<TensorSpec> specs_of(std::span<graph::Output* const> outputs) {
  std::vector<TensorSpec> specs;
  for (const graph::Output* output : outputs) specs.push_back(output->spec);
  return specs;
}

std::vector<Parameter> parameters_of(const std::vector<TensorSpec>& specs) { return {specs.begin(), specs.end()}; }

}  // namespace

std::vector<Tensor> detail::call_inlined(const std::function<std::vector<Tensor>()>& call) {
  const Graph current = get_default_graph();
  if (inside_function()) return call();
  // A graph runs only what a fetch needs, so the results wait for the call's side effects.
  std::vector<Tensor> results;
  graph::Node* last_effect = graph::order_effects(current.data(), [&] { results = call(); });
  const Scope after = current.control_dependencies({last_effect != nullptr ? last_effect->operation() : Operation()});
  for (Tensor& result : results) {
    if (last_effect != nullptr || !result.is_symbolic())
      result = dispatch(schema::get("Identity"), {&result, 1}, {})[0];
  }
  return results;
}

ConcreteFunction::ConcreteFunction(const Body& body, const std::vector<TensorSpec>& input_specs, std::string_view name)
    : ConcreteFunction(trace(body, parameters_of(input_specs), {.name = std::string(name)})) {}

std::vector<Tensor> ConcreteFunction::operator()(std::span<const Tensor> arguments) const {
  const auto& parameters = graph_->parameters();
  const std::size_t expected = parameters.size() - captured_.size();
  if (arguments.size() != expected)
    throw InvalidArgumentError(name(), ": expected ", expected, " tensors, got ", arguments.size());
  for (std::size_t i = 0; i < expected; ++i) {
    const TensorSpec& spec = parameters[i]->spec;
    if (arguments[i].dtype() != spec.dtype || !arguments[i].shape().is_compatible_with(spec.shape)) {
      throw InvalidArgumentError(name(), ": expected argument ", i, " to be ", spec, ", got ", arguments[i].spec());
    }
  }
  std::vector<Tensor> inputs;
  if (!captured_.empty()) {
    inputs.reserve(parameters.size());
    inputs.assign(arguments.begin(), arguments.end());
    inputs.insert(inputs.end(), captured_.begin(), captured_.end());
    arguments = inputs;
  }

  // A graph or a tape has to see each op.
  const ThreadState& state = thread_state();
  if (state.context.graph) return detail::call_inlined([&] { return replay(*graph_, arguments); });
  return state.runs_natively() && !Tape::any_recording() ? graph_->run(arguments) : replay(*graph_, arguments);
}

const std::string& ConcreteFunction::name() const { return graph_->name(); }

std::vector<TensorSpec> ConcreteFunction::input_specs() const {
  return specs_of(std::span(graph_->parameters()).first(graph_->parameters().size() - captured_.size()));
}

std::vector<TensorSpec> ConcreteFunction::output_specs() const { return specs_of(graph_->results()); }

Explanation ConcreteFunction::explain() const {
  Explanation explanation;
  graph_->explain(explanation);
  return explanation;
}

ConcreteFunction::operator FunctionRef() const { return {name(), graph_}; }

}  // namespace tfcpp
