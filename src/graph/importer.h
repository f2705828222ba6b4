#pragma once

#include <set>
#include <unordered_set>

#include "core/proto/graph.pb.h"
#include "graph/saved_gradient.h"

namespace tfcpp::graph {

/// Throws if a graph needs a later TensorFlow.
void check_readable(const proto::VersionDef& versions);

/// In the order of their names. A function has only its name.
Attrs read_attrs(const proto::NodeDef& node);

class NodeImporter;

/// The functions of a library, each imported when a node first names it.
class FunctionImporter {
 public:
  /// Returns null if there is no such function.
  using Find = std::function<std::shared_ptr<const proto::FunctionDef>(const std::string& name)>;
  /// Returns nothing if the gradient of this type was not saved, and throws if it cannot be used.
  using FindGradient = std::function<std::optional<GradientDefinition>(const std::string& type)>;

  /// For a graph that a user will extend and export.
  explicit FunctionImporter(const proto::FunctionDefLibrary& library);
  /// For a model that will only be run: nodes lose their devices and annotations, and libtensorflow is never opened.
  explicit FunctionImporter(Find find) : find_(std::move(find)), only_to_run_(true) {}

  bool only_to_run() const { return only_to_run_; }
  /// Gives their bodies to the functions among the attributes of a node with these inputs.
  void bind(Attrs& attrs, std::span<Output* const> inputs);
  /// The function with its body, for the attribute `attr` of a node with these inputs.
  FunctionRef bound(const FunctionRef& function, std::span<Output* const> inputs, std::string_view attr = "f");
  /// Gives an IdentityN its saved gradient, and as further inputs the tensors which that needs. A gradient that cannot
  /// be bound fails only when it is asked for.
  void bind_gradient(NodeSpec& node);

  FindGradient find_gradient;

 private:
  /// A function that is being imported.
  struct Call {
    const proto::FunctionDef& definition;
    std::span<Output* const> inputs;  // Of the node that calls it.
    std::string_view attr;            // That names it there.
    std::vector<Output*> parameters{};
    NodeImporter* nodes = nullptr;
    bool depends_on_caller = false;
  };

  std::shared_ptr<FunctionGraph> import_function(Call& call);
  /// A captured tensor as the innermost of `calls` sees it, or null.
  static Output* find_capture(const GradientDefinition::Capture& capture, std::span<Call* const> calls);

  Find find_;
  bool only_to_run_ = false;
  std::map<std::string, FunctionRef> imported_;  // By name, and the variables that it is passed.
  std::vector<Call*> calls_;                     // The outermost is first.
};

/// Adds stored nodes, which may come in any order, to a graph.
class NodeImporter {
 public:
  using Nodes = google::protobuf::RepeatedPtrField<proto::NodeDef>;

  NodeImporter(GraphData& graph, const Nodes& nodes, FunctionImporter& functions, int producer);

  /// A name as an input spells it: "node", "node:1", "^node", or in a function "node:argument:0".
  struct Reference {
    explicit Reference(std::string_view text);
    /// The same for every spelling of one input of a graph.
    std::string key() const;

    std::string node;
    std::string argument;
    int index = 0;
    bool is_control;
  };

  // Set these before `import`.
  /// What to use in place of a stored input, by `Reference::key`.
  std::unordered_map<std::string, Element> replacements;
  std::vector<Node*> control_dependencies;
  std::string device;
  /// The name that each stored node gets, if it is not its own.
  std::unordered_map<std::string, std::string> new_names;

  void import();

  bool has(const std::string& name) const { return positions_.contains(name); }
  Node& node(const std::string& name) const;
  /// The replacement if there is one, and otherwise what was imported.
  Element input(const Reference& reference);
  /// The same for a tensor, or null if it has not been imported yet.
  Output* find_imported(const Reference& reference);
  bool was_used(const std::string& key) const { return used_.contains(key); }

 private:
  std::vector<int> order() const;
  /// The position of the stored node that an input needs first, or -1.
  int dependency(const proto::NodeDef& node, const Reference& input) const;
  void add(int position);
  Attrs attrs_of(const proto::NodeDef& stored);
  const std::string& new_name(const std::string& name) const;

  GraphData& graph_;
  const Nodes& stored_;
  FunctionImporter& functions_;
  int producer_;
  std::unordered_map<std::string, int> positions_;
  std::vector<Node*> added_;  // By position.
  std::unordered_set<std::string> used_;
  std::vector<std::tuple<Node*, std::size_t, Reference>> back_edges_;
  std::deque<Output> stand_ins_;  // For the back edges, until their sources exist.
};

}  // namespace tfcpp::graph
