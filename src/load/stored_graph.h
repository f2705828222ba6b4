#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "graph/importer.h"
#include "load/file_guard.h"

namespace tfcpp::loading {

/// The node that an input names: "x" for "x:1" and for "^x".
std::string_view node_in(std::string_view input);
/// The same for every spelling of an input: "x:0" for "x".
std::string key_of(std::string_view input);

/// A node that is parsed only when it is imported.
struct StoredNode {
  std::string name;
  std::string op;
  std::string bytes;
  Tensor value;  // A large constant's, in place of `bytes`, so that every import shares it.

  /// They last until the node is replaced.
  std::vector<std::string_view> inputs() const;
  /// Empty for a constant that has a `value`.
  proto::NodeDef parse() const;
  /// The value of a `Const` node.
  Tensor constant() const;
  bool is_variable() const;
};

using StoredNodes = std::vector<const StoredNode*>;
using Replacements = std::unordered_map<std::string, graph::Element>;

/// A GraphDef's nodes and functions by name, from which just the parts that are needed can be imported.
class StoredGraph {
 public:
  StoredGraph() : importer_(function_parser()) {}
  explicit StoredGraph(std::string_view graph_def);
  StoredGraph(const StoredGraph&) = delete;
  StoredGraph& operator=(const StoredGraph&) = delete;
  ~StoredGraph() = default;

  const std::deque<StoredNode>& nodes() const { return nodes_; }
  /// Set it up before the first import.
  FileGuard& file_guard() { return *file_guard_; }
  int producer() const { return versions_.producer(); }
  const StoredNode* find(std::string_view name) const;
  /// The node of an input, which must exist.
  const StoredNode& at(std::string_view input) const;

  // These add a node, or replace the one that has its name.
  void set(const proto::NodeDef& node);
  void set_constant(const std::string& name, const Tensor& value);

  /// The nodes that the inputs `roots` need, in their stored order. The walk stops at the inputs `given`.
  StoredNodes needed(std::span<const std::string> roots, std::span<const std::string> given = {}) const;

  /// Adds nodes to a graph under their own names. An input from outside them must be among `replacements`, by its
  /// key, or in the graph already. `edit` may change each node first.
  void import(const StoredNodes& nodes, graph::GraphData& graph, Replacements replacements,
              const std::function<void(proto::NodeDef&)>& edit = {});

  /// The names of the custom gradients' functions, by the gradients' types.
  const std::map<std::string, std::string>& gradient_functions() const { return gradient_functions_; }
  void find_gradients_with(graph::FunctionImporter::FindGradient find) { importer_.find_gradient = std::move(find); }
  /// Imports a function when it is called, which may be on any thread and after this object has gone.
  std::function<FunctionRef()> later_import(const std::string& function) const;

 private:
  using Functions = std::map<std::string, std::string>;

  StoredNode& slot(const std::string& name);
  graph::FunctionImporter::Find function_parser() const;

  std::deque<StoredNode> nodes_;
  std::unordered_map<std::string_view, std::size_t> positions_;
  std::shared_ptr<Functions> functions_ = std::make_shared<Functions>();
  std::shared_ptr<FileGuard> file_guard_ = std::make_shared<FileGuard>();
  std::map<std::string, std::string> gradient_functions_;
  proto::VersionDef versions_;
  graph::FunctionImporter importer_;
};

}  // namespace tfcpp::loading
