// What tools ask about the graph behind a signature.
#include "core/functional_ops.h"
#include "core/thread_state.h"
#include "load/model_data.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {
namespace {

/// Copies a function's nodes, and those of the functions that it calls. Unlike `replay`, it keeps their names.
std::vector<graph::Output*> copy_inlined(const graph::FunctionGraph& function, std::span<graph::Output* const> inputs,
                                         graph::GraphData& graph) {
  std::unordered_map<const graph::Output*, graph::Output*> copies;
  const auto copies_of = [&](const std::vector<graph::Output*>& outputs) {
    std::vector<graph::Output*> found(outputs.size());
    std::ranges::transform(outputs, found.begin(), [&](const graph::Output* output) { return copies.at(output); });
    return found;
  };
  if (inputs.size() != function.parameters().size())
    throw InvalidArgumentError(function.name(), " is called with ", inputs.size(), " tensors, which is wrong");
  for (std::size_t i = 0; i < inputs.size(); ++i) copies[function.parameters()[i]] = inputs[i];
  for (const graph::Node* node : function.body()) {
    std::vector<graph::Output*> outputs;
    if (is_call_op(node->op->name)) {
      outputs =
          copy_inlined(graph::FunctionGraph::of(node->attrs.get<FunctionRef>("f")), copies_of(node->inputs), graph);
    } else {
      graph::Node& copy =
          graph.add_node({node->op, graph.unused_name(node->name), node->attrs, node->device, copies_of(node->inputs)});
      for (graph::Output& output : copy.outputs) outputs.push_back(&output);
    }
    for (const graph::Output& output : node->outputs) {
      copies[&output] = outputs.at(output.index);
      outputs[output.index]->tensor().set_shape(output.spec.shape);
    }
  }
  return copies_of(function.results());
}

/// A node for a variable or a table that a function closed over.
graph::Output& stand_in(const Tensor& handle, const Graph& graph, SignatureGraph& view) {
  if (VariableStorage::of(handle) == nullptr) return graph.data().add_placeholder(handle.spec(), "table");
  const Variable variable = Variable::from_handle(handle);
  const Operation op = graph.create_op("VarHandleOp", {}, {{"dtype", variable.dtype()}, {"shape", variable.shape()}});
  view.variables.emplace(op.name(), variable);
  return op.node().outputs[0];
}

}  // namespace

SignatureGraph Signature::graph() const {
  const Graph graph;
  graph::GraphData& data = graph.data();
  data.asks_tensorflow_for_shapes = false;
  const Scope untaped = eager_scope();
  const Scope building = graph.as_default();
  SignatureGraph view;
  std::vector<graph::Output*> arguments;
  std::vector<Tensor> fed;
  for (const auto& [key, spec] : inputs()) {
    arguments.push_back(&data.add_placeholder(spec, "tfcpp.input"));
    fed.push_back(view.inputs[key] = arguments.back()->tensor());
  }

  std::vector<Tensor> results;
  if (const ConcreteFunction* function = data_->route->function()) {
    for (const Tensor& handle : function->captured_inputs()) arguments.push_back(&stand_in(handle, graph, view));
    for (graph::Output* result : copy_inlined(function->graph(), arguments, data)) results.push_back(result->tensor());
    view.operations = graph.get_operations();
  } else {
    // The session's graph also has the nodes of other signatures.
    results = data_->route->rebuild(fed, view.variables);
    std::vector<const graph::Node*> roots(results.size());
    std::ranges::transform(results, roots.begin(), [](const Tensor& result) { return graph::output_of(result).node; });
    std::vector<const graph::Node*> needed = graph::with_ancestors(roots);
    std::ranges::sort(needed, {}, &graph::Node::id);  // An import opens each loop at its Merge.
    for (const graph::Node* node : needed) view.operations.push_back(data.node(node->id).operation());
  }
  for (const auto& [key, spec] : outputs()) {
    const Tensor& result = results[view.outputs.size()];
    result.set_shape(spec.shape);
    view.outputs[key] = result;
  }
  return view;
}

std::map<std::string, std::string> LoadedModel::input_tensor_names(const std::string& signature_key) const {
  std::map<std::string, std::string> names;
  for (const auto& [key, port] : data_->signatures.at(signature(signature_key).key()).inputs) names[key] = port.tensor;
  return names;
}

}  // namespace tfcpp
