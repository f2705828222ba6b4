#include "load/model_data.h"

#include "core/schema.h"
#include "core/thread_state.h"
#include "tfcpp/core/file.h"

namespace tfcpp {

using loading::Request;
using loading::Route;
using loading::StoredNode;
using loading::StoredNodes;
using loading::StoredSignature;
using loading::StoredVariable;

namespace {

bool has_table(const StoredNodes& nodes) {
  return std::ranges::any_of(nodes, [](const StoredNode* node) { return loading::EagerTables::can_hold(*node); });
}

TensorSpec refined(TensorSpec spec, const Shape& declared) {
  if (spec.shape.is_compatible_with(declared)) spec.shape = spec.shape.merge_with(declared);
  return spec;
}

}  // namespace

Request StoredSignature::request() const {
  Request request{.targets = targets};
  for (const auto& [key, port] : inputs) request.feeds.push_back(port.tensor);
  for (const auto& [key, port] : outputs) request.fetches.push_back(port.tensor);
  return request;
}

void LoadedModel::Data::finish(const std::vector<std::string>& restore_steps,
                               const std::vector<std::string>& init_steps) {
  std::vector<Request> requests{{.targets = restore_steps}, {.targets = init_steps}};
  StoredNodes used;
  for (const auto& [key, stored] : signatures) {
    const Request& request = requests.emplace_back(stored.request());
    std::ranges::copy(graph.needed(request.roots(), request.feeds), std::back_inserter(used));
  }
  list_variables(used);
  // A table is in one place, so one user that needs a session takes the others there.
  tables_in_session_ = std::ranges::any_of(requests, [&](const Request& request) {
    const StoredNodes nodes = graph.needed(request.roots(), request.feeds);
    return has_table(nodes) && !as_function(request, nodes);
  });

  const Scope eager = eager_scope();
  if (!restore_steps.empty()) make_route({.targets = restore_steps})->run({});
  init_steps_ = init_steps;
  initialize_for(used);
  const auto chosen = signatures.size() == 1 ? signatures.begin() : signatures.find("serving_default");
  if (chosen != signatures.end()) default_signature = &signature(chosen->first);
  for (StoredVariable* variable : listed_) variable->get();
}

void LoadedModel::Data::finish_with(std::vector<Signature::Data> all) {
  list_variables({});
  for (Signature::Data& given : all) {
    const std::string key = given.key;
    StoredSignature& stored = signatures[key];
    for (const auto& [name, spec] : given.inputs) stored.inputs[name] = {name};
    const Signature::Data& kept = imported_[key] = std::move(given);
    if (all.size() == 1 || key == "serving_default") default_signature = &kept;
  }
}

void LoadedModel::Data::list_variables(const StoredNodes& used) {
  std::set<const StoredVariable*> in_use;
  for (const StoredNode* node : used) in_use.insert(variables.of(*node));
  std::map<std::string, int> bearers;
  for (StoredVariable& variable : variables.all()) {
    if (!signatures.empty() && !in_use.contains(&variable)) continue;
    listed_.push_back(&variable);
    ++bearers[variable.name];
  }
  for (StoredVariable* variable : listed_) {
    if (bearers[variable->name] > 1 && !variable->path.empty()) variable->name = variable->path;
  }
}

void LoadedModel::Data::initialize_for(const StoredNodes& nodes) const {
  const std::set<const StoredNode*> wanted(nodes.begin(), nodes.end());
  const auto matters = [&](const StoredNode* node) {
    if (node->is_variable()) return signatures.empty() || wanted.contains(node);
    const OpDef* op = schema::find(node->op);
    return op == nullptr || (op->is_stateful && !node->op.ends_with("VariableOp"));
  };
  if (std::ranges::none_of(graph.needed(init_steps_), matters)) return;
  const Scope eager = eager_scope();
  make_route({.targets = init_steps_})->run({});
  init_steps_.clear();
}

std::vector<TensorSpec> LoadedModel::Data::feed_specs(const Request& request) const {
  std::vector<TensorSpec> specs;
  specs.reserve(request.feeds.size());
  for (const std::string& feed : request.feeds) specs.push_back(session_.spec_of(feed));
  return specs;
}

std::unique_ptr<Route> LoadedModel::Data::as_function(const Request& request, const StoredNodes& nodes) const {
  return make_function_route(request, feed_specs(request), nodes, graph, variables, tables_);
}

std::unique_ptr<Route> LoadedModel::Data::make_route(const Request& request) const {
  const StoredNodes nodes = graph.needed(request.roots(), request.feeds);
  std::vector<std::string> unfed;
  for (const StoredNode* node : nodes) {
    if (node->op == "Placeholder") unfed.push_back(node->name);
  }
  if (!unfed.empty())
    throw InvalidArgumentError("The outputs depend on placeholders that are not inputs: ", detail::join(unfed));

  if (!has_table(nodes) || !tables_in_session_) {
    if (auto route = as_function(request, nodes)) return route;
    if (has_table(nodes))
      throw UnimplementedError("These outputs need a session, and also tables that the signatures use outside one");
  }
  return session_.make_route(request);
}

Signature::Data LoadedModel::Data::make_signature(const std::string& key, const StoredSignature& stored) const {
  const Request request = stored.request();
  for (const auto* names : {&request.feeds, &request.fetches}) {
    for (const std::string& name : *names) {
      if (name.starts_with('^'))
        throw InvalidArgumentError("Expected a tensor's name such as 'x' or 'x:1', got '", name, "'");
    }
  }
  std::set<std::string> fed;
  for (const std::string& feed : request.feeds) {
    graph.at(feed);  // Before a misspelt feed can be taken for a missing one.
    if (!fed.insert(loading::key_of(feed)).second)
      throw InvalidArgumentError("The tensor '", feed, "' is among the inputs twice");
  }
  initialize_for(graph.needed(request.roots(), request.feeds));
  Signature::Data made{.key = key, .inputs = {}, .outputs = {}, .defaults = {}, .route = make_route(request)};
  for (const auto& [name, port] : stored.inputs) {
    made.inputs.emplace(name, refined(session_.spec_of(port.tensor), port.shape));
    made.defaults.push_back(port.default_value);
  }
  const std::vector<TensorSpec> specs = made.route->output_specs();
  for (const auto& [name, port] : stored.outputs)
    made.outputs.emplace(name, refined(specs[made.outputs.size()], port.shape));
  return made;
}

const Signature::Data& LoadedModel::Data::signature(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = imported_.find(key); found != imported_.end()) return found->second;
  const auto stored = signatures.find(key);
  if (stored == signatures.end()) {
    throw NotFoundError("The model has no signature '", key,
                        "'. It has: ", signatures.empty() ? "none" : detail::join(std::views::keys(signatures)));
  }
  return imported_[key] = detail::explaining("Signature", key, [&] { return make_signature(key, stored->second); });
}

Signature::Data LoadedModel::Data::prune(const StoredSignature& stored) const {
  const std::scoped_lock lock(mutex_);
  if (graph.nodes().empty())
    throw UnimplementedError("A ", format, " has no named tensors",
                             format == "Keras model" ? ". Use keras::model on its layers' outputs" : "");
  return make_signature("pruned", stored);
}

std::unique_ptr<Route> LoadedModel::Data::route_for(const Request& request) const {
  const std::scoped_lock lock(mutex_);
  initialize_for(graph.needed(request.roots(), request.feeds));
  return make_route(request);
}

std::vector<Variable> LoadedModel::Data::listed_variables(bool only_trainable) const {
  std::vector<Variable> made;
  for (StoredVariable* variable : listed_) {
    if (variable->trainable || !only_trainable) made.push_back(variable->get());
  }
  return made;
}

Variable LoadedModel::Data::variable(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return variables.find(name, listed_).get();
}

std::int64_t LoadedModel::Data::parameter_count() const {
  const std::scoped_lock lock(mutex_);
  std::int64_t count = constant_count;
  for (const StoredVariable* variable : listed_) {
    if (variable->spec.dtype != string) count += variable->spec.shape.num_elements();
  }
  if (!variables.all().empty()) return count;
  for (const StoredNode& node : graph.nodes()) {
    if (node.op != "Const") continue;
    if (const Tensor value = node.constant(); is_floating(value.dtype())) count += value.size();
  }
  return count;
}

}  // namespace tfcpp
