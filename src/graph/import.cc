// Graph::import_graph_def: its options and its results.
#include "core/device_name.h"
#include "core/thread_state.h"
#include "graph/importer.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {
namespace {

using graph::GraphData;
using graph::NodeImporter;

void choose_names(GraphData& graph, const proto::GraphDef& stored, const ImportOptions& options,
                  NodeImporter& importer) {
  std::string prefix = graph.frame().name_scope;
  if (!options.prefix.empty()) {
    const std::string wanted = options.prefix.substr(0, options.prefix.find_last_not_of('/') + 1);
    prefix = options.uniquify_names ? graph.unique_name(wanted) : prefix.empty() ? wanted : prefix + '/' + wanted;
  }
  if (!prefix.empty()) prefix += '/';
  for (const proto::NodeDef& node : stored.node()) {
    const std::string wanted = prefix + node.name();
    std::string name = wanted;
    // A suffix must not take the name of another stored node.
    for (bool taken = options.uniquify_names && graph.find(name) != nullptr; taken;
         taken = importer.has(name.substr(prefix.size())))
      name = graph.unused_name(wanted);
    if (name != node.name()) importer.new_names.emplace(node.name(), name);
  }
}

ImportResults import_nodes(GraphData& graph, const proto::GraphDef& stored, const ImportOptions& options) {
  graph::FunctionImporter functions(stored.library());
  NodeImporter importer(graph, stored.node(), functions, stored.versions().producer());
  std::map<std::string, NodeImporter::Reference> mappings;  // By the key as the caller wrote it.
  for (const auto& [name, tensor] : options.input_map) {
    const NodeImporter::Reference& reference = mappings.emplace(name, name).first->second;
    graph::Output& output = graph.resolve(tensor);
    importer.replacements[reference.key()] = {output.node, reference.is_control ? nullptr : &output};
  }
  for (const auto& [name, operation] : options.control_map) {
    const std::string key = name.starts_with('^') ? name : '^' + name;
    importer.replacements[mappings.emplace(key, key).first->second.key()] = graph.find_element(operation);
  }
  const graph::Frame frame = graph.frame();
  importer.control_dependencies = frame.control_inputs;
  for (const Operation& operation : options.control_dependencies)
    importer.control_dependencies.push_back(graph.find_element(operation).node);
  importer.device = merge_device_names(thread_state().device, frame.device);
  choose_names(graph, stored, options, importer);
  importer.import();

  ImportResults results;
  for (const auto& [name, reference] : mappings) {
    const bool exists = importer.has(reference.node) &&
                        (reference.is_control || reference.index < std::ssize(importer.node(reference.node).outputs));
    if (!exists && !importer.was_used(reference.key())) results.missing_unused_input_mappings.push_back(name);
  }
  for (const std::string& name : options.return_outputs) {
    graph::Output* output = importer.input(NodeImporter::Reference(name)).output;
    if (output == nullptr) throw InvalidArgumentError("Expected return_outputs to name tensors, got '", name, "'");
    results.outputs.push_back(output->tensor());
  }
  for (const std::string& name : options.return_operations)
    results.operations.push_back(importer.node(name).operation());
  for (const proto::NodeDef& node : stored.node())
    results.imported.emplace(node.name(), importer.node(node.name()).operation());
  return results;
}

}  // namespace

ImportResults Graph::import_graph_def(const GraphDef& graph_def, const ImportOptions& options) const {
  const proto::GraphDef& stored = graph_def.message();
  graph::check_readable(stored.versions());
  const auto locked = data_->lock();
  const std::size_t nodes_before = data_->nodes().size();
  try {
    ImportResults results = import_nodes(*data_, stored, options);
    // libtensorflow refuses ops that were retired before the graph's version.
    if (stored.versions().producer() > 0) data_->producer = std::min(data_->producer, stored.versions().producer());
    return results;
  } catch (...) {
    data_->truncate(nodes_before);
    throw;
  }
}

ImportResults import_graph_def(const GraphDef& graph_def, const ImportOptions& options) {
  return get_default_graph().import_graph_def(graph_def, options);
}

}  // namespace tfcpp
