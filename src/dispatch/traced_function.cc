#include "dispatch/traced_function.h"

#include "core/thread_state.h"
#include "dispatch/dispatch.h"
#include "dispatch/replay.h"
#include "dispatch/tape.h"
#include "graph/lower.h"

namespace tfcpp {

std::vector<Tensor> TracedFunction::call(std::span<const Tensor> inputs) const {
  // A graph or a tape has to see each op.
  const ThreadState& state = thread_state();
  if (state.context.graph != nullptr || !state.runs_natively() || Tape::any_recording()) return replay(*this, inputs);
  return executable().run(inputs);
}

const engine::Executable& TracedFunction::executable() const {
  std::call_once(lowered_, [&] { executable_.emplace(graph::lower(body(), parameters(), results()), compute); });
  return executable_.value();
}

TraceResult trace(const ConcreteFunction::Body& body, const std::vector<TensorSpec>& specs,
                  std::span<const Tensor> arguments, std::string_view name) {
  const auto graph = std::make_shared<graph::GraphData>();
  std::vector<graph::Output*> parameters;
  std::vector<Tensor> placeholders;
  for (std::size_t i = 0; i < specs.size(); ++i) {
    graph::Output& parameter = graph->add_placeholder(specs[i], "argument");
    if (i < arguments.size() && !arguments[i].is_symbolic()) {
      graph->traced_arguments[&parameter] = arguments[i];
      if (const InputView view = view_inputs(arguments.subspan(i, 1))[0]; view.variable != nullptr)
        parameter.variable = *view.variable;
    }
    parameters.push_back(&parameter);
    placeholders.push_back(parameter.tensor());
  }

  std::vector<graph::Output*> results;
  {
    const Scope tracing = scoped_set(thread_state().context, {.graph = graph, .tapes = {}});
    // The caller's device applies when the function is called, not for ever.
    const Scope unplaced = device("");
    for (const Tensor& result : body(placeholders)) results.push_back(&graph->resolve(result));
  }
  graph->traced_arguments.clear();
  return {std::make_shared<TracedFunction>(graph, parameters, results, name), graph->variables_created > 0};
}

}  // namespace tfcpp
