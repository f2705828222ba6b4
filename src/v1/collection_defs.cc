#include "v1/collection_defs.h"

#include <algorithm>
#include <array>
#include <set>

#include "v1/support.h"

namespace tfcpp::v1 {
namespace {

template <std::size_t N>
bool is_among(const std::string& key, const std::array<std::string_view, N>& keys) {
  return std::ranges::find(keys, key) != keys.end();
}

/// Python stores these as `VariableDef` messages. In any other collection a variable is just its handle's name.
constexpr auto kVariableKeys = std::to_array<std::string_view>(
    {GraphKeys::GLOBAL_VARIABLES, GraphKeys::LOCAL_VARIABLES, GraphKeys::TRAINABLE_VARIABLES,
     GraphKeys::MOVING_AVERAGE_VARIABLES, GraphKeys::GLOBAL_STEP, "model_variables", "metric_variables"});
/// Python's own objects, which we carry as bytes. They hold names, so they are wrong once nodes are renamed.
constexpr auto kKeysWithNames =
    std::to_array<std::string_view>({"cond_context", "while_context", "savers", "queue_runners"});

proto::VariableDef to_variable_def(const Variable& variable) {
  const VariableNodes nodes = variable.nodes();
  proto::VariableDef stored;
  stored.set_variable_name(nodes.handle.name());
  stored.set_snapshot_name(nodes.snapshot.name());
  if (nodes.initializer.defined()) stored.set_initializer_name(nodes.initializer.name());
  if (nodes.initial_value.defined()) stored.set_initial_value_name(nodes.initial_value.name());
  stored.set_is_resource(nodes.handle.dtype() == resource);
  stored.set_trainable(variable.trainable());
  stored.set_synchronization(static_cast<int>(variable.synchronization()));
  stored.set_aggregation(static_cast<int>(variable.aggregation()));
  return stored;
}

std::vector<proto::VariableDef> variable_defs(const proto::MetaGraphDef& meta_graph, const std::string& key) {
  std::vector<proto::VariableDef> variables;
  if (!meta_graph.collection_def().contains(key)) return variables;
  for (const std::string& bytes : meta_graph.collection_def().at(key).bytes_list().value()) {
    if (!variables.emplace_back().ParseFromString(bytes))
      throw DataLossError("The meta graph's collection '", key, "' holds something that is not a variable");
  }
  return variables;
}

struct AddItem {
  void operator()(const Tensor& tensor) const {
    if (!tensor.is_symbolic())
      throw InvalidArgumentError("Cannot export the collection '", key, "': it holds an eager tensor");
    if (is_among(key, kVariableKeys) && is_variable(Operation(tensor).type()))
      stored.mutable_bytes_list()->add_value(to_variable_def(Variable::from_handle(tensor)).SerializeAsString());
    else
      stored.mutable_node_list()->add_value(tensor.name());
  }
  void operator()(const Operation& operation) const { stored.mutable_node_list()->add_value(operation.name()); }
  void operator()(const std::string& bytes) const { stored.mutable_bytes_list()->add_value(bytes); }
  void operator()(std::int64_t number) const { stored.mutable_int64_list()->add_value(number); }
  void operator()(float number) const { stored.mutable_float_list()->add_value(number); }

  const std::string& key;
  proto::CollectionDef& stored;
};

}  // namespace

proto::CollectionDef to_collection_def(const std::string& key, const std::vector<CollectionItem>& items) {
  proto::CollectionDef stored;
  for (const CollectionItem& item : items) {
    const auto kind = stored.kind_case();
    std::visit(AddItem{key, stored}, item);
    if (kind != proto::CollectionDef::KIND_NOT_SET && kind != stored.kind_case())
      throw InvalidArgumentError("Cannot export the collection '", key,
                                 "': a stored collection holds only one of nodes, variables, strings, integers and "
                                 "floats. Leave it out with collection_list");
  }
  return stored;
}

std::string ImportedGraph::new_name(const std::string& stored) const {
  const std::string node = node_of(stored);
  const auto found = operations_.find(node);
  if (found == operations_.end())
    throw NotFoundError("The meta graph refers to '", stored, "', which is not in its graph");
  return found->second.name() + stored.substr(node.size());
}

Tensor ImportedGraph::tensor(const std::string& stored) const { return graph_.get_tensor_by_name(new_name(stored)); }

void ImportedGraph::declare(const proto::VariableDef& stored) const {
  VariableNodes nodes{.handle = tensor(stored.variable_name()), .snapshot = tensor(stored.snapshot_name())};
  if (!stored.initial_value_name().empty()) nodes.initial_value = tensor(stored.initial_value_name());
  if (!stored.initializer_name().empty())
    nodes.initializer = graph_.get_operation_by_name(node_of(new_name(stored.initializer_name())));
  Variable::from_nodes(nodes, {.trainable = stored.trainable(),
                               .synchronization = static_cast<VariableSynchronization>(stored.synchronization()),
                               .aggregation = static_cast<VariableAggregation>(stored.aggregation())});
}

std::vector<CollectionItem> ImportedGraph::items(const proto::CollectionDef& collection) const {
  std::vector<CollectionItem> found;
  for (const std::string& name : collection.node_list().value())
    std::visit([&](const auto& element) { found.emplace_back(element); }, graph_.as_graph_element(new_name(name)));
  const auto append = [&](const auto& list) { found.insert(found.end(), list.value().begin(), list.value().end()); };
  append(collection.bytes_list());
  append(collection.int64_list());
  append(collection.float_list());
  return found;
}

void ImportedGraph::add_collections(const proto::MetaGraphDef& meta_graph) const {
  // Old files say that a variable is trainable only by listing it as such.
  std::set<std::string> trainable;
  for (const auto& stored : variable_defs(meta_graph, GraphKeys::TRAINABLE_VARIABLES))
    trainable.insert(stored.variable_name());
  const bool renamed =
      std::ranges::any_of(operations_, [](const auto& entry) { return entry.first != entry.second.name(); });

  std::set<std::string> declared;
  for (const auto& [key, collection] : meta_graph.collection_def()) {
    if (is_among(key, kVariableKeys) && collection.has_bytes_list()) {
      for (proto::VariableDef& stored : variable_defs(meta_graph, key)) {
        if (trainable.contains(stored.variable_name())) stored.set_trainable(true);
        if (declared.insert(stored.variable_name()).second) declare(stored);
        graph_.add_to_collection(key, tensor(stored.variable_name()));
      }
    } else if (!renamed || !is_among(key, kKeysWithNames)) {
      for (const CollectionItem& item : items(collection)) graph_.add_to_collection(key, item);
    }
  }
}

std::map<std::string, Variable> ImportedGraph::global_variables(const proto::MetaGraphDef& meta_graph) const {
  std::map<std::string, Variable> by_name;
  for (const auto& stored : variable_defs(meta_graph, GraphKeys::GLOBAL_VARIABLES))
    by_name.emplace(node_of(stored.variable_name()), Variable::from_handle(tensor(stored.variable_name())));
  return by_name;
}

}  // namespace tfcpp::v1
