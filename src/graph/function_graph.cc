#include "graph/function_graph.h"

#include <atomic>

#include "core/proto_convert.h"

namespace tfcpp::graph {
namespace {

bool has_side_effect(const Node& node) { return node.op->is_stateful && !node.is("ReadVariableOp"); }

/// How a function's body spells a node's output: "node:argument:position".
std::string spelling(const Output& output) {
  const Node& node = *output.node;
  std::size_t position = output.index;
  const ArgDef* arg = node.op->outputs.data();
  for (; position >= arg->count(node.attrs); ++arg) position -= arg->count(node.attrs);
  return detail::concat(node.name, ':', arg->name, ':', position);
}

}  // namespace

FunctionGraph::FunctionGraph(std::shared_ptr<GraphData> graph, std::vector<Output*> arguments,
                             std::vector<Output*> results, std::string_view name)
    : graph_(std::move(graph)), parameters_(std::move(arguments)), results_(std::move(results)) {
  static constinit std::atomic<std::uint64_t> count = 0;
  name_ = detail::concat(name, '_', ++count);
  for (const Capture& capture : graph_->captures()) {
    parameters_.push_back(capture.inner);
    captured_.push_back(capture.outer);
  }

  std::vector<const Node*> roots;
  for (const Output* result : results_) roots.push_back(result->node);
  for (const Node& node : graph_->nodes()) {
    if (has_side_effect(node)) roots.push_back(&node);
  }
  std::vector<bool> is_parameter(graph_->nodes().size());
  for (const Output* parameter : parameters_) is_parameter[parameter->node->id] = true;
  body_ = with_ancestors(roots);
  std::erase_if(body_, [&](const Node* node) { return is_parameter[node->id]; });
}

void FunctionGraph::add_to(proto::FunctionDefLibrary& library) const {
  if (std::ranges::any_of(library.function(), [&](const auto& other) { return other.signature().name() == name_; }))
    return;
  proto::FunctionDef definition;
  proto::OpDef& signature = *definition.mutable_signature();
  signature.set_name(name_);

  std::unordered_map<const Output*, std::string> parameter_names;
  for (const Output* parameter : parameters_) {
    auto& arg = *signature.add_input_arg();
    arg.set_name(parameter_names[parameter] = detail::concat("parameter_", signature.input_arg_size() - 1));
    arg.set_type(to_proto(parameter->spec.dtype));
  }
  const auto name_of = [&](const Output* output) {
    return parameter_names.contains(output) ? parameter_names[output] : spelling(*output);
  };

  const Node* last_stateful = nullptr;
  for (const Node* node : body_) {
    proto::NodeDef& message = *definition.add_node_def();
    message.set_name(node->name);
    message.set_op(node->op->name);
    message.set_device(node->device);
    for (const Output* input : node->inputs) message.add_input(name_of(input));
    for (const auto& [key, value] : node->attrs) (*message.mutable_attr())[key] = to_proto(value);
    for (const FunctionRef& callee : functions_in(node->attrs)) callee.body->add_to(library);
    if (!node->op->is_stateful) continue;
    if (last_stateful != nullptr) message.add_input('^' + last_stateful->name);
    last_stateful = node;
  }
  if (last_stateful != nullptr) {
    signature.set_is_stateful(true);
    signature.add_control_output(last_stateful->name);
    (*definition.mutable_control_ret())[last_stateful->name] = last_stateful->name;
  }

  for (const Output* result : results_) {
    auto& arg = *signature.add_output_arg();
    arg.set_name(detail::concat("result_", signature.output_arg_size() - 1));
    arg.set_type(to_proto(result->spec.dtype));
    (*definition.mutable_ret())[arg.name()] = name_of(result);
  }
  *library.add_function() = std::move(definition);
}

}  // namespace tfcpp::graph
