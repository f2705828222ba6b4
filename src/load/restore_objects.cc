// TensorFlow 2 stores two graphs of objects. The model's says which objects each function takes, and the checkpoint's
// where each object's value is.
#include "core/functional_ops.h"
#include "core/proto_convert.h"
#include "core/text_format.h"
#include "load/restore.h"
#include "saving/object_graph.h"

namespace tfcpp::loading {
namespace {

using CheckpointObject = proto::TrackableObjectGraph::TrackableObject;

template <class Nodes>
const auto& node_at(const Nodes& nodes, int id) {
  if (id < 0 || id >= nodes.size()) throw DataLossError("it is corrupt: it refers to an object that it lacks");
  return nodes[id];
}

/// Where one of the model's objects is.
struct Place {
  const CheckpointObject* saved = nullptr;  // Null if the checkpoint lacks it.
  std::string path;
  std::vector<std::string> other_paths{};
};

/// Pairs the objects of the two graphs by their names from the root. The places are by the model's numbers.
std::vector<Place> find_places(const proto::SavedObjectGraph& model, const proto::TrackableObjectGraph& checkpoint) {
  std::vector<Place> places(model.nodes_size());
  std::vector<int> reached;
  const auto reach = [&](int id, int saved_id, const std::string& parent, const std::string& name) {
    node_at(model.nodes(), id);
    std::string path = parent.empty() ? name : parent + '/' + name;
    if (places[id].saved != nullptr) {
      places[id].other_paths.push_back(std::move(path));
      return;
    }
    places[id] = {&node_at(checkpoint.nodes(), saved_id), std::move(path)};
    reached.push_back(id);
  };
  reach(0, 0, "", "");
  for (std::size_t i = 0; i < reached.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    const Place& parent = places[reached[i]];
    std::unordered_map<std::string_view, int> saved_ids;
    for (const auto& child : parent.saved->children()) saved_ids.emplace(child.local_name(), child.node_id());
    for (const auto& child : model.nodes(reached[i]).children()) {
      if (const auto found = saved_ids.find(child.local_name()); found != saved_ids.end())
        reach(child.node_id(), found->second, parent.path, child.local_name());
    }
  }
  // An optimizer's slot is nobody's child.
  for (const int owner : std::vector(reached)) {
    std::map<std::pair<const CheckpointObject*, std::string_view>, int> saved_ids;
    for (const auto& slot : places[owner].saved->slot_variables()) {
      saved_ids[{&node_at(checkpoint.nodes(), slot.original_variable_node_id()), slot.slot_name()}] =
          slot.slot_variable_node_id();
    }
    for (const auto& slot : model.nodes(owner).slot_variables()) {
      node_at(model.nodes(), slot.original_variable_node_id());
      const Place& original = places[slot.original_variable_node_id()];
      if (const auto found = saved_ids.find({original.saved, slot.slot_name()}); found != saved_ids.end())
        reach(slot.slot_variable_node_id(), found->second, original.path, slot.slot_name());
    }
  }
  return places;
}

/// What the keys of a mutable table's two tensors start with, if the object is one.
std::optional<std::string> table_prefix(const CheckpointObject& saved, const train::CheckpointReader& reader) {
  std::string key = saved.attributes(0).checkpoint_key();
  if (key.ends_with("-keys") || key.ends_with("-values")) key.resize(key.rfind('-'));
  return reader.has_tensor(key + "-keys") && reader.has_tensor(key + "-values") ? std::optional(key) : std::nullopt;
}

std::string add_table_import(const std::string& table, const std::string& prefix, const train::CheckpointReader& reader,
                             StoredGraph& graph) {
  proto::NodeDef node;
  node.set_name(detail::concat("tfcpp.import_", graph.nodes().size()));
  node.set_op("LookupTableImportV2");
  node.add_input(table);
  for (const char* part : {"-keys", "-values"}) node.add_input(add_restored(reader.get_tensor(prefix + part), graph));
  graph.set(node);
  return '^' + node.name();
}

/// Adds every variable of the checkpoint, and returns them by their objects' numbers.
std::map<int, StoredVariable*> add_variables(const proto::SavedObjectGraph& model, const std::vector<Place>& places,
                                             const train::CheckpointReader& reader, ModelVariables& variables) {
  std::map<int, StoredVariable*> added;
  for (int id = 0; id < model.nodes_size(); ++id) {
    if (!model.nodes(id).has_variable() || places[id].saved == nullptr) continue;
    const auto& attributes = places[id].saved->attributes();
    const auto value =
        std::ranges::find_if(attributes, [](const auto& item) { return item.name() == saving::kValueAttribute; });
    if (value == attributes.end()) continue;
    const proto::SavedVariable& declared = model.nodes(id).variable();
    const std::string key = value->checkpoint_key();
    const TensorSpec spec = reader.get_spec(key);
    const TensorSpec expected{from_proto(declared.shape()), from_proto(declared.dtype())};
    if (spec.dtype != expected.dtype || !spec.shape.is_compatible_with(expected.shape))
      throw DataLossError("its checkpoint is another model's: '", places[id].path, "' is ", spec, ", not ", expected);
    const bool is_named = !declared.name().empty() && declared.name() != "Variable";
    added[id] =
        &variables.add({is_named ? declared.name() : places[id].path, places[id].path, spec, declared.trainable(),
                        [=] { return reader.get_tensor(key); }, places[id].other_paths, id});
  }
  return added;
}

}  // namespace

std::multimap<int, std::string> bound_tensors(const proto::SavedObjectGraph& model, const StoredGraph& graph) {
  std::multimap<int, std::string> tensors;
  for (const StoredNode& stored : graph.nodes()) {
    if (!is_call_op(stored.op)) continue;
    const proto::NodeDef call = stored.parse();
    if (!call.attr().contains("f")) continue;
    const auto function = model.concrete_functions().find(call.attr().at("f").func().name());
    if (function == model.concrete_functions().end()) continue;
    const auto& bound = function->second.bound_inputs();
    const auto inputs = std::ranges::count_if(call.input(), [](const auto& name) { return !name.starts_with('^'); });
    if (inputs < bound.size()) throw DataLossError("it is corrupt: '", call.name(), "' has too few inputs");
    for (int i = 0; i < bound.size(); ++i) {
      node_at(model.nodes(), bound[i]);
      tensors.emplace(bound[i], call.input(static_cast<int>(inputs) - bound.size() + i));
    }
  }
  return tensors;
}

std::optional<std::vector<std::string>> link_objects(const proto::SavedObjectGraph& objects, const Folder& folder,
                                                     StoredGraph& graph, ModelVariables& variables) {
  const auto has_state = [](const proto::SavedObject& object) {
    return object.has_variable() || object.has_resource();
  };
  if (std::ranges::none_of(objects.nodes(), has_state)) return std::vector<std::string>();

  const train::CheckpointReader reader = folder.checkpoint();
  google::protobuf::Arena arena;
  auto& checkpoint = *google::protobuf::Arena::Create<proto::TrackableObjectGraph>(&arena);
  parse_bytes(reader.get_tensor(saving::kObjectGraphKey).item<std::string>(), checkpoint, "object graph");
  const std::vector<Place> places = find_places(objects, checkpoint);
  const auto added = add_variables(objects, places, reader, variables);

  std::map<std::string, std::string> tables;
  bool all_understood = true;
  for (const auto& [id, tensor] : bound_tensors(objects, graph)) {
    const CheckpointObject* saved = places[id].saved;
    if (added.contains(id) && graph.at(tensor).is_variable()) {
      variables.bind(graph.at(tensor).name, *added.at(id));
    } else if (saved != nullptr && !saved->attributes().empty()) {
      const auto prefix = table_prefix(*saved, reader);
      if (prefix) tables.emplace(tensor, *prefix);
      all_understood = all_understood && prefix;
    } else if (objects.nodes(id).has_variable()) {
      all_understood = false;
    }
  }
  if (!all_understood) return std::nullopt;
  std::vector<std::string> steps;
  steps.reserve(tables.size());
  for (const auto& [table, prefix] : tables) steps.push_back(add_table_import(table, prefix, reader, graph));
  return steps;
}

}  // namespace tfcpp::loading
