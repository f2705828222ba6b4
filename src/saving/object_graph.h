#pragma once

#include <unordered_map>

#include "core/proto/object_graph.pb.h"
#include "core/variable_storage.h"
#include "saving/tracked.h"

namespace tfcpp::saving {

inline constexpr const char* kObjectGraphKey = "_CHECKPOINTABLE_OBJECT_GRAPH";
inline constexpr const char* kValueAttribute = "VARIABLE_VALUE";

/// Throws for a graph's variable, whose value only a session has.
VariableStorage& storage_of(const Variable& variable);

/// All that can be reached from a root, numbered breadth first from it, as Python numbers it.
class ObjectGraph {
 public:
  struct Node {
    Tracked value;
    /// The first of the shortest ways to it, such as "model/bias".
    std::string path;
    google::protobuf::RepeatedPtrField<proto::ObjectReference> children{};

    /// Where a checkpoint has the value of a variable.
    std::string key() const { return path + "/.ATTRIBUTES/" + kValueAttribute; }
  };

  explicit ObjectGraph(const Tracked& root);

  const std::vector<Node>& nodes() const { return nodes_; }
  /// The number of a node, by its `identity_of`.
  std::optional<int> find(const void* identity) const;
  /// What its checkpoint holds: the variables' present values, and the graph itself.
  std::map<std::string, Tensor> tensors() const;

 private:
  std::vector<Node> nodes_;
  std::unordered_map<const void*, int> numbers_;
};

}  // namespace tfcpp::saving
