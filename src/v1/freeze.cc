#include <algorithm>

#include "core/proto_convert.h"
#include "tfcpp/graph/operation_builder.h"
#include "tfcpp/v1/graph_util.h"
#include "tfcpp/v1/saver.h"
#include "v1/frozen_uses.h"
#include "v1/graph_edits.h"
#include "v1/support.h"

namespace tfcpp::v1::inline graph_util {
namespace {

using VariableNodeDefs = std::vector<proto::NodeDef*>;
using ReadValues = std::function<std::vector<Tensor>(const VariableNodeDefs&)>;

TensorSpec declared_spec(const proto::NodeDef& variable) {
  const auto& attrs = variable.attr();
  if (!attrs.contains("dtype") || !attrs.contains("shape"))
    throw InvalidArgumentError("The variable '", variable.name(), "' has no dtype or no shape");
  return {from_proto(attrs.at("shape").shape()), from_proto(attrs.at("dtype").type())};
}

bool is_chosen(const std::string& variable, const ConvertVariablesOptions& options) {
  const auto lists = [&](const NodeNames& names) { return std::ranges::find(names, variable, node_of) != names.end(); };
  return !lists(options.variable_names_blacklist) &&
         (!options.variable_names_whitelist || lists(*options.variable_names_whitelist));
}

GraphDef freeze(const GraphDef& graph_def, const NodeNames& outputs, const ConvertVariablesOptions& options,
                const ReadValues& read) {
  check_has_nodes(graph_def, options.variable_names_whitelist.value_or(NodeNames()));
  check_has_nodes(graph_def, options.variable_names_blacklist);
  proto::GraphDef graph = extract_sub_graph(graph_def, outputs).message();
  VariableNodeDefs variables;
  for (proto::NodeDef& node : *graph.mutable_node()) {
    if (is_variable(node.op()) && is_chosen(node.name(), options)) variables.push_back(&node);
  }
  const std::vector<Tensor> values = read(variables);
  std::map<std::string, TensorSpec> specs;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const TensorSpec declared = declared_spec(*variables[i]);
    if (values[i].dtype() != declared.dtype || !values[i].shape().is_compatible_with(declared.shape))
      throw InvalidArgumentError("Cannot freeze '", variables[i]->name(), "': expected a value of ", declared, ", got ",
                                 values[i].spec());
    specs.emplace(variables[i]->name(), values[i].spec());
    make_constant(*variables[i], values[i]);
  }
  rewrite_frozen_uses(graph, specs);
  return GraphDef(std::move(graph));
}

/// A tensor of `graph` that is just the variable's value. One is added if there is none.
Tensor plain_read(const Graph& graph, const proto::NodeDef& variable) {
  Tensor handle = graph.get_operation_by_name(variable.name()).output();
  if (is_reference_variable(variable.op())) return handle;
  for (const Operation& consumer : consumers(handle)) {
    if (consumer.type() == "ReadVariableOp" && consumer.control_inputs().empty()) return consumer.output();
  }
  return OperationBuilder(graph, "ReadVariableOp", graph.unique_name(variable.name() + "/read"))
      .add_input(handle)
      .set_attr("dtype", declared_spec(variable).dtype)
      .finish()
      .output();
}

ReadValues from_session(const Session& session) {
  return [session](const VariableNodeDefs& variables) {
    GraphElements reads;
    for (const proto::NodeDef* variable : variables) reads.emplace_back(plain_read(session.graph(), *variable));
    return session.run(reads);
  };
}

GraphDef freeze_and_write(const GraphDef& graph_def, const NodeNames& outputs, const FreezeGraphOptions& options,
                          const ReadValues& read) {
  GraphDef frozen =
      freeze(graph_def, outputs, {options.variable_names_whitelist, options.variable_names_blacklist}, read);
  if (options.clear_devices) frozen = without_devices(frozen);
  if (!options.output_graph.empty()) io::write_graph(frozen, {}, options.output_graph, {.as_text = false});
  return frozen;
}

}  // namespace

GraphDef convert_variables_to_constants(const Session& session, const GraphDef& input_graph_def,
                                        const NodeNames& output_node_names, const ConvertVariablesOptions& options) {
  return freeze(input_graph_def, output_node_names, options, from_session(session));
}

GraphDef freeze_graph(const GraphDef& input_graph, const std::string& input_checkpoint,
                      const NodeNames& output_node_names, const FreezeGraphOptions& options) {
  const NewCheckpointReader reader(input_checkpoint);
  return freeze_and_write(input_graph, output_node_names, options, [&](const VariableNodeDefs& variables) {
    std::vector<Tensor> values;
    for (const proto::NodeDef* variable : variables) values.push_back(reader.get_tensor(variable->name()));
    return values;
  });
}

GraphDef freeze_graph(const MetaGraphDef& input_meta_graph, const std::string& input_checkpoint,
                      const NodeNames& output_node_names, const FreezeGraphOptions& options) {
  if (!input_meta_graph.saver_def())
    return freeze_graph(input_meta_graph.graph_def(), input_checkpoint, output_node_names, options);
  const Graph graph;
  const Scope building = graph.as_default();
  const Session session(graph);
  import_meta_graph(input_meta_graph, {.clear_devices = true})->restore(session, input_checkpoint);
  return freeze_and_write(input_meta_graph.graph_def(), output_node_names, options, from_session(session));
}

}  // namespace tfcpp::v1::inline graph_util
