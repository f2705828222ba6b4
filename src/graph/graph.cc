#include "tfcpp/graph/graph.h"

#include "core/schema.h"
#include "core/thread_state.h"
#include "graph/graph_data.h"

namespace tfcpp {
namespace {

using graph::GraphData;

GraphData::Item stored_item(GraphData& graph, const CollectionItem& item) {
  return std::visit(
      [&]<class T>(const T& value) -> GraphData::Item {
        if constexpr (std::same_as<T, Tensor>)
          return &graph.resolve(value);
        else if constexpr (std::same_as<T, Operation>)
          return graph.find_element(value).node;
        else
          return value;
      },
      item);
}

/// Nothing if the item is not within `scope`.
std::optional<CollectionItem> public_item(const GraphData::Item& item, const std::string& scope) {
  return std::visit(
      [&]<class T>(const T& value) -> std::optional<CollectionItem> {
        if constexpr (std::same_as<T, graph::Output*>) {
          if (value->name().starts_with(scope)) return value->tensor();
        } else if constexpr (std::same_as<T, graph::Node*>) {
          if (value->name.starts_with(scope)) return value->operation();
        } else if (scope.empty()) {
          return value;
        }
        return std::nullopt;
      },
      item);
}

}  // namespace

Graph::Graph() : data_(std::make_shared<GraphData>()) {}

Graph get_default_graph() {
  const auto& graph = thread_state().context.graph;
  if (!graph)
    throw FailedPreconditionError(
        "There is no default graph on this thread. Open one with `const auto scope = graph.as_default();`");
  return Graph(graph);
}

bool inside_function() {
  const auto& graph = thread_state().context.graph;
  return graph && graph->tracing;
}

std::string Graph::unique_name(std::string_view name) const { return data_->unique_name(name); }

Operation Graph::create_op(std::string_view type, const std::vector<Tensor>& inputs, const Attrs& attrs,
                           const NameOptions& options) const {
  return data_->add_op(schema::get(type), inputs, attrs, options.name, thread_state().device).operation();
}

std::vector<Operation> Graph::get_operations() const {
  const auto locked = data_->lock();
  std::vector<Operation> operations(data_->nodes().size());
  for (std::size_t id = 0; id < operations.size(); ++id) operations[id] = data_->node(id).operation();
  return operations;
}

bool Graph::contains(std::string_view operation_name) const { return data_->find(operation_name) != nullptr; }

Operation Graph::get_operation_by_name(std::string_view name) const {
  const auto [node, output] = data_->find_element(std::string(name));
  if (output != nullptr) throw InvalidArgumentError("'", name, "' names a tensor. Its operation is '", node->name, "'");
  return node->operation();
}

Tensor Graph::get_tensor_by_name(std::string_view name) const {
  graph::Output* output = data_->find_element(std::string(name)).output;
  if (output == nullptr)
    throw InvalidArgumentError("'", name, "' names an operation. A tensor's name has an index, as in '", name, ":0'");
  return output->tensor();
}

std::variant<Tensor, Operation> Graph::as_graph_element(const GraphElement& element) const {
  const auto [node, output] = data_->find_element(element);
  if (output != nullptr) return output->tensor();
  return node->operation();
}

void Graph::add_to_collection(const std::string& name, const CollectionItem& item) const {
  add_to_collections({name}, item);
}

void Graph::add_to_collections(const std::vector<std::string>& names, const CollectionItem& item) const {
  const auto locked = data_->lock();
  const GraphData::Item stored = stored_item(*data_, item);
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) == name) data_->collections[*name].push_back(stored);
  }
}

std::vector<CollectionItem> Graph::get_collection(const std::string& name, const CollectionOptions& options) const {
  const auto locked = data_->lock();
  std::vector<CollectionItem> items;
  const auto found = data_->collections.find(name);
  if (found == data_->collections.end()) return items;
  for (const GraphData::Item& stored : found->second) {
    if (auto item = public_item(stored, options.scope)) items.push_back(std::move(*item));
  }
  return items;
}

void Graph::set_collection(const std::string& name, const std::vector<CollectionItem>& items) const {
  const auto locked = data_->lock();
  std::vector<GraphData::Item> stored;
  stored.reserve(items.size());
  for (const CollectionItem& item : items) stored.push_back(stored_item(*data_, item));
  if (stored.empty())
    data_->collections.erase(name);
  else
    data_->collections[name] = std::move(stored);
}

std::vector<std::string> Graph::get_all_collection_keys() const {
  const auto locked = data_->lock();
  const auto keys = std::views::keys(data_->collections);
  return {keys.begin(), keys.end()};
}

void Graph::prevent_feeding(const Tensor& tensor) const {
  const auto locked = data_->lock();
  data_->find_element(tensor).output->feedable = false;
  ++data_->edits;
}

void Graph::prevent_fetching(const Operation& operation) const {
  const auto locked = data_->lock();
  data_->find_element(operation).node->fetchable = false;
  ++data_->edits;
}

bool Graph::is_feedable(const Tensor& tensor) const {
  const auto locked = data_->lock();
  return data_->find_element(tensor).output->feedable;
}

bool Graph::is_fetchable(const Operation& operation) const {
  const auto locked = data_->lock();
  return data_->find_element(operation).node->fetchable;
}

std::optional<std::int64_t> Graph::seed() const {
  const auto locked = data_->lock();
  return data_->seed;
}

void Graph::set_seed(std::int64_t seed) const {
  const auto locked = data_->lock();
  data_->seed = seed;
}

}  // namespace tfcpp
