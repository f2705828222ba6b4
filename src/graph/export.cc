#include "graph/export.h"

#include "core/functional_ops.h"
#include "core/proto_convert.h"
#include "graph/saved_gradient.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {
namespace graph {

NodeDef describe_node(const Node& node, const std::function<std::string(const Node&)>& name_of) {
  NodeDef def{.name = name_of(node), .op = node.op->name, .device = node.device, .attr = node.attrs};
  for (const Output* input : node.inputs)
    def.input.push_back(name_of(*input->node) + (input->index > 0 ? ':' + std::to_string(input->index) : ""));
  for (const Node* input : node.control_inputs) def.input.push_back('^' + name_of(*input));
  return def;
}

void write_node(const NodeDef& node, proto::NodeDef& message, proto::FunctionDefLibrary& library) {
  message.set_name(node.name);
  message.set_op(node.op);
  message.set_device(node.device);
  for (const std::string& input : node.input) message.add_input(input);
  for (const auto& [key, value] : node.attr) (*message.mutable_attr())[key] = to_proto(value);
  // As Python does. libtensorflow's own While kernel can recurse once for each iteration, and overflow the stack.
  if (is_branch_op(node.op) || is_loop_op(node.op)) (*message.mutable_attr())["_lower_using_switch_merge"].set_b(true);
  if (message.mutable_attr()->erase(kSavedGradientAttr) > 0) return;  // Its only function, which lives in memory.
  for (const FunctionRef& function : functions_in(node.attr)) function.body->add_to(library);
}

void export_function(const FunctionGraph& function, proto::FunctionDefLibrary& library) {
  if (std::ranges::any_of(library.function(),
                          [&](const auto& other) { return other.signature().name() == function.name(); }))
    return;
  proto::FunctionDef definition;
  proto::OpDef& signature = *definition.mutable_signature();
  signature.set_name(function.name());

  std::unordered_map<const Node*, std::string> parameter_names;
  for (const Output* parameter : function.parameters()) {
    const int position = signature.input_arg_size();
    auto& arg = *signature.add_input_arg();
    arg.set_name(parameter_names[parameter->node] = detail::concat("parameter_", position));
    arg.set_type(to_proto(parameter->spec.dtype));
    // On a handle, this attribute would describe the variable.
    if (parameter->spec.dtype == resource) continue;
    (*(*definition.mutable_arg_attr())[position].mutable_attr())["_output_shapes"] =
        to_proto(std::vector{parameter->spec.shape});
  }
  const auto name_of = [&](const Node& node) {
    return parameter_names.contains(&node) ? parameter_names[&node] : node.name;
  };
  // A body spells an output as "node:argument:position".
  const auto spelling = [&](const Output* output) {
    const auto [arg, position] = output->argument();
    return parameter_names.contains(output->node) ? name_of(*output->node)
                                                  : detail::concat(output->node->name, ':', arg->name, ':', position);
  };

  std::string last_stateful;
  for (const Node* node : function.body()) {
    NodeDef def = describe_node(*node, name_of);
    std::ranges::transform(node->inputs, def.input.begin(), spelling);
    if (node->op->is_stateful) {
      if (!last_stateful.empty()) def.input.push_back('^' + last_stateful);
      last_stateful = node->name;
    }
    write_node(def, *definition.add_node_def(), library);
  }
  if (!last_stateful.empty()) {
    signature.set_is_stateful(true);
    signature.add_control_output("effects");
    (*definition.mutable_control_ret())["effects"] = last_stateful;
  }

  for (const Output* result : function.results()) {
    auto& arg = *signature.add_output_arg();
    arg.set_name(detail::concat("result_", signature.output_arg_size() - 1));
    arg.set_type(to_proto(result->spec.dtype));
    (*definition.mutable_ret())[arg.name()] = spelling(result);
  }
  *library.add_function() = std::move(definition);
}

}  // namespace graph

GraphDef Graph::as_graph_def(const AsGraphDefOptions& options) const {
  const auto locked = data_->lock();
  proto::GraphDef message;
  message.mutable_versions()->set_producer(data_->producer);
  for (const graph::Node& node : data_->nodes()) {
    NodeDef def = graph::describe_node(node);
    std::vector<Shape> shapes;
    shapes.reserve(node.outputs.size());
    for (const graph::Output& output : node.outputs) shapes.push_back(output.spec.shape);
    if (options.add_shapes && !shapes.empty()) def.attr.set("_output_shapes", shapes);
    graph::write_node(def, *message.add_node(), *message.mutable_library());
  }
  return GraphDef(std::move(message));
}

}  // namespace tfcpp
