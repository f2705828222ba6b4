#pragma once

#include <set>

#include "core/proto/graph.pb.h"
#include "graph/function_graph.h"

namespace tfcpp::graph {

/// In the order of their names. A function has only its name.
Attrs read_attrs(const proto::NodeDef& node);

/// The functions of a library, each imported when a node first names it.
class FunctionImporter {
 public:
  explicit FunctionImporter(const proto::FunctionDefLibrary& library);

  /// Gives the functions among `attrs` their bodies.
  void bind(Attrs& attrs);

 private:
  FunctionRef bound(const FunctionRef& function);

  std::map<std::string, const proto::FunctionDef*> definitions_;
  std::map<std::string, FunctionRef> imported_;
  std::set<std::string> in_progress_;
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
  std::map<std::string, Element> replacements;
  std::vector<Node*> control_dependencies;
  std::string device;
  /// The name that each stored node gets, if it is not its own.
  std::unordered_map<std::string, std::string> new_names;

  void import();

  bool has(const std::string& name) const { return positions_.contains(name); }
  Node& node(const std::string& name) const;
  /// The replacement if there is one, and otherwise what was imported.
  Element input(const Reference& reference);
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
  std::set<std::string> used_;
  std::vector<std::tuple<Node*, std::size_t, Reference>> back_edges_;
  std::deque<Output> stand_ins_;  // For the back edges, until their sources exist.
};

}  // namespace tfcpp::graph
