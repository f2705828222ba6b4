#include "load/session_route.h"

#include "core/proto_convert.h"
#include "core/thread_state.h"
#include "dispatch/tape.h"
#include "graph/export.h"
#include "load/op_survey.h"

namespace tfcpp::loading {
namespace {

VariableStorage& storage_of(const Variable& variable) { return *VariableStorage::of(variable.handle()); }

/// A variable's value, or nothing if it has none, and the version of that.
std::pair<Tensor, std::uint64_t> snapshot(const Variable& variable) {
  const VariableStorage& storage = storage_of(variable);
  const std::scoped_lock lock(storage.mutex());
  return {storage.is_initialized() ? Tensor(variable.dtype(), variable.shape(), storage.buffer()) : Tensor(),
          storage.version()};
}

}  // namespace

class ModelSession::SessionRoute final : public Route {
 public:
  SessionRoute(ModelSession& owner, const Request& request) : owner_(owner) {
    const Graph& graph = owner.graph_;
    for (const std::string& name : request.feeds) feeds_.push_back(graph.get_tensor_by_name(key_of(name)));
    for (const std::string& name : request.fetches) fetches_.push_back(graph.get_tensor_by_name(key_of(name)));
    for (const std::string& name : request.targets)
      options_.targets.emplace_back(graph.get_operation_by_name(node_in(name)));
    for (const StoredNode* node : owner.stored_.needed(request.roots(), request.feeds)) {
      nodes_.push_back(graph.data().find(node->name));
      if (StoredVariable* variable = owner.variables_.of(*node)) {
        variables_.emplace(node->name, variable->get());
        copies_.push_back(&owner.copy_of(node->name, variable->get()));
      }
    }
    writes_ = !copies_.empty() && find_node(nodes_, may_write_variable) != nullptr;
  }

  std::vector<Tensor> run(std::span<const Tensor> inputs) const override {
    if (thread_state().context.graph || Tape::any_recording()) {
      throw UnimplementedError(
          "This signature runs in a session, for its TensorFlow 1 ops or named resources. It cannot be traced or "
          "differentiated: call it outside tf::function and GradientTape");
    }
    Feeds feeds;
    for (std::size_t i = 0; i < inputs.size(); ++i) feeds.push_back({feeds_[i], inputs[i]});
    std::unique_lock lock(owner_.versions_mutex_);
    owner_.update_copies(copies_);
    if (!writes_) {
      lock.unlock();
      return owner_.session_.run(fetches_, feeds, options_);
    }
    std::vector<Tensor> results;
    try {
      results = owner_.session_.run(fetches_, feeds, options_);
    } catch (const Error&) {
      owner_.update_variables(copies_);  // It may have written some before it failed.
      throw;
    }
    owner_.update_variables(copies_);
    return results;
  }

  std::vector<TensorSpec> output_specs() const override {
    const auto specs = std::views::transform(fetches_, &Tensor::spec);
    return {specs.begin(), specs.end()};
  }

  std::vector<OpUse> ops() const override { return count_ops(nodes_, false); }
  Explanation explain() const override { return owner_.session_.explain(); }

  std::vector<Tensor> rebuild(const std::vector<Tensor>& inputs, FrozenVariables& variables) const override {
    ImportOptions options;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      options.input_map[feeds_[i].name()] = inputs[i];
      options.control_map[Operation(feeds_[i]).name()] = Operation(inputs[i]);
    }
    std::vector<NodeDef> nodes;
    nodes.reserve(nodes_.size());
    for (const graph::Node* node : nodes_) nodes.push_back(graph::describe_node(*node));
    proto::GraphDef versioned;
    versioned.mutable_versions()->set_producer(owner_.stored_.producer());
    for (const Tensor& fetch : fetches_) options.return_outputs.push_back(fetch.name());
    const ImportResults results = import_graph_def(GraphDef(versioned).with_nodes(nodes), options);
    for (const auto& [name, variable] : variables_) variables.emplace(results.imported.at(name).name(), variable);
    return results.outputs;
  }

 private:
  ModelSession& owner_;
  std::vector<Tensor> feeds_;
  std::vector<Tensor> fetches_;
  RunOptions options_;
  std::vector<const graph::Node*> nodes_;
  FrozenVariables variables_;
  std::vector<Copy*> copies_;
  bool writes_ = false;
};

void ModelSession::import(std::span<const std::string> roots) {
  graph::GraphData& data = graph_.data();
  const auto locked = data.lock();
  StoredNodes nodes = stored_.needed(roots);
  std::erase_if(nodes, [&](const StoredNode* node) { return data.find(node->name) != nullptr; });
  // libtensorflow refuses ops that were retired before the graph's version.
  data.producer = std::min(data.producer, stored_.producer());
  const auto declare_variable = [&](proto::NodeDef& node) {
    const StoredVariable* variable = variables_.of(stored_.at(node.name()));
    if (variable == nullptr) return;
    if (node.op() == "Variable") node.set_op("VariableV2");  // In the older op, a scalar's shape means any.
    (*node.mutable_attr())["shape"] = to_proto(AttrValue(variable->spec.shape));
    (*node.mutable_attr())["shared_name"].set_s(variable->path.empty() ? variable->name : variable->path);
  };
  const std::size_t before = data.nodes().size();
  try {
    stored_.import(nodes, data, {}, declare_variable);
  } catch (...) {
    data.truncate(before);
    throw;
  }
}

TensorSpec ModelSession::spec_of(const std::string& tensor) {
  import({&tensor, 1});
  return graph_.get_tensor_by_name(key_of(tensor)).spec();
}

std::unique_ptr<Route> ModelSession::make_route(const Request& request) {
  import(request.feeds);
  import(request.roots());
  return std::make_unique<SessionRoute>(*this, request);
}

ModelSession::Copy& ModelSession::copy_of(const std::string& node, const Variable& variable) {
  const void* id = variable.handle().id();
  if (const auto found = copies_.find(id); found != copies_.end()) return found->second;
  const Tensor handle = graph_.get_operation_by_name(node).output();
  const bool is_resource = handle.dtype() == resource;
  const Tensor value = graph_.data().add_placeholder({variable.shape(), variable.dtype()}, "tfcpp.value").tensor();
  const Tensor read =
      is_resource ? graph_.create_op("ReadVariableOp", {handle}, {{"dtype", variable.dtype()}}, {"tfcpp.read"}).output()
                  : handle;
  const Operation write =
      graph_.create_op(is_resource ? "AssignVariableOp" : "Assign", {handle, value}, {}, {"tfcpp.write"});
  return copies_.emplace(id, Copy{variable, read, value, write}).first->second;
}

void ModelSession::update_copies(std::span<Copy* const> copies) const {
  Feeds feeds;
  RunOptions options;
  std::map<Copy*, std::uint64_t> versions;
  for (Copy* copy : copies) {
    const auto [value, version] = snapshot(copy->variable);
    if (version == copy->version || !versions.emplace(copy, version).second) continue;
    feeds.push_back({copy->new_value, value});
    options.targets.emplace_back(copy->write);
  }
  if (!feeds.empty()) session_.run(GraphElements(), feeds, options);
  for (const auto& [copy, version] : versions) copy->version = version;
}

void ModelSession::update_variables(std::span<Copy* const> copies) const {
  const auto take = [](Copy& copy, const Tensor& value) {
    VariableStorage& storage = storage_of(copy.variable);
    storage.check_assignable(value.spec());
    const std::scoped_lock lock(storage.mutex());
    if (storage.version() != copy.version) return;  // Another thread has set it since, and that value stands.
    storage.replace(value.buffer());
    copy.version = storage.version();
  };
  std::vector<Copy*> initialized;
  GraphElements reads;
  for (Copy* copy : copies) {
    if (copy->version != 0) {
      initialized.push_back(copy);
      reads.emplace_back(copy->read);
      continue;
    }
    try {
      take(*copy, session_.run(copy->read));
    } catch (const FailedPreconditionError&) {  // NOLINT(bugprone-empty-catch): it still has no value.
    }
  }
  const std::vector<Tensor> values = session_.run(reads);
  for (std::size_t i = 0; i < values.size(); ++i) take(*initialized[i], values[i]);
}

}  // namespace tfcpp::loading
