#include "graph/session_variables.h"

#include "core/schema.h"

namespace tfcpp::graph {
namespace {

using Entry = SessionVariables::Entry;

VariableStorage& storage(const Entry& entry) { return *VariableStorage::of(entry.handle); }

GraphData& carrier(Entry& entry) {
  if (entry.carrier) return *entry.carrier;
  const auto graph = std::make_shared<GraphData>();
  const TensorSpec& spec = storage(entry).spec();
  Output* handle = &graph->add_node({&schema::get("VarHandleOp"), "tfcpp.handle", entry.attrs}).outputs[0];
  Output* value = &graph->add_placeholder(spec, "tfcpp.value");
  graph->add_node({.op = &schema::get("AssignVariableOp"), .name = "tfcpp.write", .inputs = {handle, value}});
  graph->add_node({.op = &schema::get("ReadVariableOp"),
                   .name = "tfcpp.read",
                   .attrs = {{"dtype", spec.dtype}},
                   .inputs = {handle}});
  graph->add_node({.op = &schema::get("VarIsInitializedOp"), .name = "tfcpp.has_value", .inputs = {handle}});
  entry.carrier = graph;
  return *graph;
}

void carry_over(Entry& entry, Mirror& mirror) {
  if (storage(entry).is_initialized()) {
    GraphData& graph = carrier(entry);
    const Request write{{&graph.find("tfcpp.value")->outputs[0]}, {}, {graph.find("tfcpp.write")}};
    mirror.session().run(mirror.prepare(graph, write), Tensors{storage(entry).read()}, {});
  }
  entry.in_tensorflow = true;
}

void carry_back(Entry& entry, Mirror& mirror) {
  GraphData& graph = carrier(entry);
  const auto fetch = [&](const char* name) {
    return mirror.session().run(mirror.prepare(graph, {{}, {&graph.find(name)->outputs[0]}, {}}), {}, {})[0];
  };
  if (fetch("tfcpp.has_value").item<bool>()) {
    // A copy, so that neither side sees the other's later updates in place.
    Tensor value = fetch("tfcpp.read");
    if (is_plain(value.dtype())) value.mutable_bytes();
    storage(entry).assign(value);
  }
  entry.in_tensorflow = false;
}

}  // namespace

Entry& SessionVariables::find(const Node& handle) {
  const std::scoped_lock lock(table_mutex_);
  const TensorSpec& spec = handle.outputs[0].variable.value();
  const std::string name = shared_name(handle);
  const auto& container = handle.attrs.get<std::string>("container");
  Entry& entry = entries_[{container, name}];
  if (!entry.handle.defined()) {
    entry.handle =
        Tensor(resource, {}, Buffer::hold(std::make_shared<VariableStorage>(spec, VariableTraits{.name = name})));
    entry.attrs = {{"dtype", spec.dtype}, {"shape", spec.shape}, {"container", container}, {"shared_name", name}};
  }
  storage(entry).check_assignable(spec);
  return entry;
}

std::unique_lock<std::shared_mutex> SessionVariables::lock_exclusively() {
  const std::scoped_lock waiting(turnstile_);
  return std::unique_lock(place_mutex_);
}

std::shared_lock<std::shared_mutex> SessionVariables::hold_natively(Entries entries,
                                                                    const std::function<Mirror&()>& mirror) {
  while (true) {
    {
      const std::scoped_lock passing(turnstile_);
    }
    if (std::shared_lock shared(place_mutex_); std::ranges::none_of(entries, &Entry::in_tensorflow)) return shared;
    const auto exclusive = lock_exclusively();
    if (std::ranges::any_of(entries, &Entry::tensorflow_runs)) return {};
    for (Entry* entry : entries) {
      if (entry->in_tensorflow) carry_back(*entry, mirror());
    }
  }
}

Scope SessionVariables::hold_in_tensorflow(Entries entries, Mirror& mirror) {
  if (entries.empty()) return Scope([] {});
  const auto exclusive = lock_exclusively();
  for (Entry* entry : entries) {
    if (!entry->in_tensorflow) carry_over(*entry, mirror);
  }
  for (Entry* entry : entries) ++entry->tensorflow_runs;
  return Scope([this, entries] {
    const auto relocked = lock_exclusively();
    for (Entry* entry : entries) --entry->tensorflow_runs;
  });
}

}  // namespace tfcpp::graph
