// Signature::freeze.
#include <absl/strings/ascii.h>

#include "core/thread_state.h"
#include "load/model_data.h"
#include "load/op_survey.h"
#include "tfcpp/core/file.h"
#include "tfcpp/v1/graph_util.h"
#include "v1/frozen_uses.h"
#include "v1/graph_edits.h"

namespace tfcpp {
namespace {

/// A key as a node's name, which allows fewer characters.
std::string node_name(std::string key) {
  if (key.ends_with(":0")) key.resize(key.size() - 2);
  const auto is_foreign = [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-' && c != '/'; };
  std::ranges::replace_if(key, is_foreign, '_');
  return !key.empty() && absl::ascii_isalnum(key[0]) ? key : '.' + key;
}

void check_freezable(const std::vector<const graph::Node*>& nodes) {
  const auto is_table = [](const graph::Node& node) { return node.op->name.find("HashTable") != std::string::npos; };
  if (loading::find_node(nodes, is_table) != nullptr) throw FailedPreconditionError("it needs a lookup table");
  if (const graph::Node* writer = loading::find_node(nodes, loading::may_write_variable))
    throw FailedPreconditionError("it writes a variable or other state, with the op ", writer->op->name);
}

GraphDef frozen(const Signature::Data& signature) {
  const Graph graph;
  graph.data().asks_tensorflow_for_shapes = false;
  const Scope untaped = eager_scope();
  const Scope building = graph.as_default();
  std::vector<Tensor> inputs;
  for (const auto& [key, spec] : signature.inputs)
    inputs.push_back(graph.data().add_placeholder(spec, node_name(key)).tensor());

  loading::FrozenVariables variables;
  std::vector<Tensor> results;
  {
    const Scope scope = graph.name_scope("frozen/");
    results = signature.route->rebuild(inputs, variables);
  }
  v1::NodeNames outputs;
  for (const auto& [key, spec] : signature.outputs)
    outputs.push_back(graph.create_op("Identity", {results[outputs.size()]}, {}, {node_name(key)}).name());

  // A function's side effects run whether or not a result needs them.
  std::vector<const graph::Node*> nodes;
  for (const graph::Node& node : graph.data().nodes()) nodes.push_back(&node);
  check_freezable(nodes);

  proto::GraphDef message = v1::extract_sub_graph(graph.as_graph_def({.add_shapes = true}), outputs).message();
  std::map<std::string, TensorSpec> specs;
  for (proto::NodeDef& node : *message.mutable_node()) {
    const auto variable = variables.find(node.name());
    if (variable == variables.end()) continue;
    const Tensor value = VariableStorage::of(variable->second.handle())->read();
    specs.emplace(node.name(), value.spec());
    v1::make_constant(node, value);
  }
  v1::rewrite_frozen_uses(message, specs);
  return GraphDef(std::move(message));
}

}  // namespace

GraphDef Signature::freeze() const {
  return detail::explaining("Cannot freeze the signature", key(), [&] { return frozen(*data_); });
}

}  // namespace tfcpp
