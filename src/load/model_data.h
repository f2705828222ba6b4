#pragma once

#include "load/folder.h"
#include "load/function_route.h"
#include "load/session_route.h"

namespace tfcpp {
namespace loading {

/// A signature as it is stored.
struct StoredSignature {
  struct Port {
    std::string tensor;
    Shape shape = Shape::unknown();  // What the signature adds to the graph's own knowledge.
    Tensor default_value{};
  };
  std::map<std::string, Port> inputs{};
  std::map<std::string, Port> outputs{};
  std::vector<std::string> targets{};

  /// Its feeds and fetches are in the order of the keys.
  Request request() const;
};

}  // namespace loading

struct Signature::Data {
  std::string key;
  NamedSpecs inputs;
  NamedSpecs outputs;
  std::vector<Tensor> defaults;  // For each input, and undefined where it is required.
  std::shared_ptr<const loading::Route> route;
};

/// A reader fills the public fields and calls `finish`. After that, any thread may call the const functions.
struct LoadedModel::Data {
  Data() = default;
  explicit Data(std::string_view graph_def) : graph(graph_def) {}

  /// Restores the model's state, runs its initializer, and imports its default signature.
  void finish(const std::vector<std::string>& restore_steps, const std::vector<std::string>& init_steps);
  /// The same for a model that has no graph, and only these signatures. All its variables are listed.
  void finish_with(std::vector<Signature::Data> all);

  /// It is imported at first use, and lasts as long as the model.
  const Signature::Data& signature(const std::string& key) const;
  Signature::Data prune(const loading::StoredSignature& stored) const;
  std::unique_ptr<loading::Route> route_for(const loading::Request& request) const;
  std::vector<Variable> listed_variables(bool only_trainable) const;
  Variable variable(const std::string& name) const;
  std::int64_t parameter_count() const;

  std::string format;
  std::int64_t constant_count = 0;  // The parameters that are in neither `graph` nor `variables`.
  std::string object_graph;         // Serialized, since only a layer needs it again.
  std::map<std::string, loading::StoredSignature> signatures;
  /// Set by `finish`, unless there are several and none is called "serving_default".
  const Signature::Data* default_signature = nullptr;
  std::vector<loading::OpenableFile> assets;
  // These change only under `mutex_`, as more is imported.
  mutable loading::StoredGraph graph;
  mutable loading::ModelVariables variables;

 private:
  std::vector<TensorSpec> feed_specs(const loading::Request& request) const;
  std::unique_ptr<loading::Route> as_function(const loading::Request& request, const loading::StoredNodes& nodes) const;
  std::unique_ptr<loading::Route> make_route(const loading::Request& request) const;
  Signature::Data make_signature(const std::string& key, const loading::StoredSignature& stored) const;
  void list_variables(const loading::StoredNodes& used);
  /// Runs the initializer unless it has run, or only sets variables that are not among `nodes`.
  void initialize_for(const loading::StoredNodes& nodes) const;

  mutable std::mutex mutex_;
  mutable loading::EagerTables tables_;
  mutable loading::ModelSession session_{graph, variables};
  bool tables_in_session_ = false;
  mutable std::vector<std::string> init_steps_;
  std::vector<loading::StoredVariable*> listed_;
  mutable std::map<std::string, Signature::Data> imported_;
};

}  // namespace tfcpp
