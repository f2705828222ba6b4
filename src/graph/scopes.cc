// The scopes under which ops join a graph.
#include "graph/scopes.h"

#include "core/device_name.h"
#include "core/schema.h"
#include "core/thread_state.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {

Scope Graph::as_default() const {
  OpContext& context = thread_state().context;
  // Tapes that are recording this graph go on recording.
  if (context.graph == data_) return Scope([] {});
  return scoped_set(context, {.graph = data_, .tapes = {}});
}

Scope Graph::name_scope(std::string_view name) const {
  graph::Frame frame = data_->frame();
  frame.name_scope = name.empty() ? "" : data_->unique_name(name);
  return data_->push_frame(std::move(frame));
}

std::string Graph::get_name_scope() const { return data_->frame().name_scope; }

Scope Graph::control_dependencies(const GraphElements& control_inputs) const {
  graph::Frame frame = data_->frame();
  for (const GraphElement& input : control_inputs) {
    // What ran eagerly has already happened.
    const auto* tensor = std::get_if<Tensor>(&input.variant());
    const auto* operation = std::get_if<Operation>(&input.variant());
    if ((tensor != nullptr && !tensor->is_symbolic()) || (operation != nullptr && !operation->defined())) continue;
    graph::Node* node = tensor != nullptr ? data_->resolve(*tensor).node : data_->find_element(input).node;
    if (std::ranges::find(frame.control_inputs, node) == frame.control_inputs.end())
      frame.control_inputs.push_back(node);
  }
  return data_->push_frame(std::move(frame));
}

Scope Graph::clear_control_dependencies() const {
  graph::Frame frame = data_->frame();
  frame.control_inputs.clear();
  frame.last_effect.reset();
  return data_->push_frame(std::move(frame));
}

Scope Graph::device(std::string_view name) const {
  graph::Frame frame = data_->frame();
  frame.device = name.empty() ? "" : merge_device_names(frame.device, name);
  return data_->push_frame(std::move(frame));
}

Scope Graph::colocate_with(const Operation& operation) const {
  graph::Frame frame = data_->frame();
  frame.device = data_->find_element(operation).node->device;
  for (const std::string& group : operation.colocation_groups())
    frame.colocation.push_back(detail::concat(graph::kColocationPrefix, group));
  std::ranges::sort(frame.colocation);
  frame.colocation.erase(std::ranges::unique(frame.colocation).begin(), frame.colocation.end());
  return data_->push_frame(std::move(frame));
}

Scope name_scope(std::string_view name) {
  return thread_state().context.graph ? get_default_graph().name_scope(name) : Scope([] {});
}

Scope control_dependencies(const GraphElements& control_inputs) {
  return thread_state().context.graph ? get_default_graph().control_dependencies(control_inputs) : Scope([] {});
}

graph::Node* graph::order_effects(GraphData& graph, const std::function<void()>& body) {
  Frame frame = graph.frame();
  if (!frame.last_effect) frame.last_effect = std::make_shared<Node*>(nullptr);
  const Scope ordered = graph.push_frame(frame);
  body();
  return *frame.last_effect;
}

Operation in_program_order(const std::function<void()>& body, const NameOptions& options) {
  const auto graph = thread_state().context.graph;
  if (!graph) {
    body();
    return {};
  }
  graph::Node* last = graph::order_effects(*graph, body);
  const Scope after = Graph(graph).control_dependencies({last != nullptr ? last->operation() : Operation()});
  return Graph(graph).create_op("NoOp", {}, {}, options);
}

}  // namespace tfcpp
