#include "dispatch/dispatch.h"

#include "core/schema.h"
#include "core/thread_state.h"
#include "dispatch/tape.h"
#include "graph/compute.h"
#include "graph/graph_data.h"
#include "runtime/runtime.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {
namespace {

void check_inputs(const OpDef& op, std::span<const Tensor> inputs, bool eager) {
  for (const Tensor& input : inputs) {
    if (!input.defined()) {
      throw InvalidArgumentError(op.name, ": input ", &input - inputs.data(),
                                 " is undefined: it was never assigned, or is the gradient of an unconnected source");
    }
    if (eager && input.is_symbolic()) {
      throw InvalidArgumentError(op.name, ": input '", graph::output_of(input).node->name,
                                 "' is symbolic, but its graph is not being built. Open the graph's as_default() "
                                 "scope. A tensor cannot leave the function that traced it, except as a result");
    }
  }
}

Tensors add_to_graph(ThreadState& state, const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs,
                     std::string_view name, Operation* added) {
  graph::Node& node = state.context.graph->add_op(op, inputs, attrs, name, state.device);
  if (added != nullptr) *added = node.operation();
  Tensors outputs;
  for (graph::Output& output : node.outputs) outputs.push_back(output.tensor());
  return outputs;
}

}  // namespace

Tensors dispatch(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, std::string_view name,
                 Operation* added) {
  ThreadState& state = thread_state();
  const bool eager = state.context.graph == nullptr;
  check_inputs(op, inputs, eager);
  for (const auto& tape : state.context.tapes) tape->drop_abandoned();
  Tensors outputs =
      eager ? graph::compute(op, inputs, attrs, state.device) : add_to_graph(state, op, inputs, attrs, name, added);
  for (const auto& tape : state.context.tapes) tape->record(op, attrs, inputs, outputs);
  return outputs;
}

std::vector<Tensor> execute(std::string_view type, const std::vector<Tensor>& inputs, const Attrs& attrs,
                            const NameOptions& options) {
  const OpDef& op = schema::get(type);
  check_inputs(op, inputs, false);
  const Tensors outputs = dispatch(op, inputs, op.complete_attrs(inputs, attrs), options.name);
  return {outputs.begin(), outputs.end()};
}

void load_op_library(const std::string& path) { runtime::load_op_library(path); }

bool executing_eagerly() { return thread_state().context.graph == nullptr; }

Scope init_scope() {
  OpContext& context = thread_state().context;
  graph::GraphData* outer = context.graph ? context.graph->enclosing_graph() : nullptr;
  if (outer == nullptr) return eager_scope();
  const Graph graph(outer->shared_from_this());
  const std::shared_ptr<Scope> unordered(
      new Scope(graph.clear_control_dependencies()));  // NOLINT(modernize-make-shared): it cannot move.
  return Scope(
      [&context, unordered, saved = std::exchange(context, {.graph = outer->shared_from_this(), .tapes = {}})] {
        context = saved;
      });
}

}  // namespace tfcpp
