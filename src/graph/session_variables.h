#pragma once

#include <shared_mutex>

#include "graph/mirror.h"

namespace tfcpp::graph {

/// A session's resource variables. Each is either in our memory or in libtensorflow's session, and moves only when a
/// run on the other side needs it. This is the one place that carries them over and back.
class SessionVariables {
 public:
  struct Entry {
    Tensor handle;  // Of its `VariableStorage`.
    Attrs attrs;    // Of its `VarHandleOp`.
    bool in_tensorflow = false;
    int tensorflow_runs = 0;
    std::shared_ptr<GraphData> carrier{};  // The nodes that move it.
  };
  using Entries = std::span<Entry* const>;

  /// The variable of a `VarHandleOp` whose shape is fully known.
  Entry& find(const Node& handle);

  /// While the lock is held, `entries` are in our memory. It is empty if a run in libtensorflow is using one of them:
  /// that run may be waiting for this one, so this one must go there too.
  std::shared_lock<std::shared_mutex> hold_natively(Entries entries, const std::function<Mirror&()>& mirror);
  /// Until the scope ends, `entries` are in libtensorflow.
  Scope hold_in_tensorflow(Entries entries, Mirror& mirror);

 private:
  std::unique_lock<std::shared_mutex> lock_exclusively();

  std::mutex table_mutex_;
  std::map<std::pair<std::string, std::string>, Entry> entries_;  // By container and name.
  std::shared_mutex place_mutex_;
  std::mutex turnstile_;  // Keeps a stream of native runs from starving a move.
};

}  // namespace tfcpp::graph
