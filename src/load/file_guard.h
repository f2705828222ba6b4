#pragma once

#include "core/proto/graph.pb.h"

namespace tfcpp::loading {

/// Keeps the ops of a loaded model from writing files, and from reading any but the model's own.
class FileGuard {
 public:
  using Nodes = google::protobuf::RepeatedPtrField<proto::NodeDef>;

  /// Throws for an op that is never harmless. In front of one that is given a path to read, it adds nodes that check
  /// the path, since that may be computed.
  void apply(Nodes& nodes, bool in_function) const;

  bool allows_all = false;
  std::vector<std::string> assets;
  std::vector<std::string> checkpoints;
};

}  // namespace tfcpp::loading
