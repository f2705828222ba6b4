#pragma once

#include "graph/graph_data.h"
#include "runtime/tf_session.h"
#include "tfcpp/graph/session.h"

namespace tfcpp::graph {

/// What one run feeds, fetches and runs.
struct Request {
  std::vector<Output*> feeds;
  std::vector<Output*> fetches;
  std::vector<const Node*> targets;

  std::vector<const Node*> roots() const;
  /// Nothing if `output` is not fed.
  std::optional<std::size_t> feed_position(const Output* output) const;
};

/// A session of libtensorflow's, over copies of just the nodes that its runs have needed. It cannot change a node, so
/// one that was edited is copied again under a new name, and so is all that depends on it.
class Mirror {
 public:
  explicit Mirror(const SessionOptions& options);

  /// Copies what `request` needs. Its nodes may be of any graph that outlives the mirror. A fetch that is fed is
  /// left out, since libtensorflow would refuse it.
  runtime::TfSession::Signature prepare(GraphData& graph, const Request& request);
  const runtime::TfSession& session() const { return session_; }

 private:
  struct Copy {
    std::string name;
    int edits;
    int batch;  // Which call of `prepare` made it.
  };

  std::vector<const Node*> stale_among(const std::vector<const Node*>& nodes) const;

  std::mutex mutex_;
  runtime::TfSession session_;
  std::unordered_map<const Node*, Copy> copies_;
  int batches_ = 0;
};

/// The name by which a session knows the variable of a `VarHandleOp`.
std::string shared_name(const Node& handle);

}  // namespace tfcpp::graph
