#pragma once

#include <map>
#include <string>

#include "core/proto/meta_graph.pb.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/graph/graph.h"

/// A graph's collections, to and from their stored form.
namespace tfcpp::v1 {

proto::CollectionDef to_collection_def(const std::string& key, const std::vector<CollectionItem>& items);

/// Finds the parts of an imported graph by the names that they had in its file.
class ImportedGraph {
 public:
  ImportedGraph(Graph graph, std::map<std::string, Operation> operations)
      : graph_(std::move(graph)), operations_(std::move(operations)) {}

  /// What "node" or "node:0" is called now.
  std::string new_name(const std::string& stored) const;
  void add_collections(const proto::MetaGraphDef& meta_graph) const;
  /// The global variables that `add_collections` has declared, by their names in checkpoints.
  std::map<std::string, Variable> global_variables(const proto::MetaGraphDef& meta_graph) const;

 private:
  Tensor tensor(const std::string& stored) const;
  void declare(const proto::VariableDef& stored) const;
  std::vector<CollectionItem> items(const proto::CollectionDef& collection) const;

  Graph graph_;
  std::map<std::string, Operation> operations_;
};

}  // namespace tfcpp::v1
