#pragma once

#include "engine/executable.h"
#include "graph/session_variables.h"

namespace tfcpp::graph {

/// Whether an op has a meaning only in libtensorflow's own scheduler: TensorFlow 1's control flow, references and
/// retired ops.
bool needs_scheduler(const OpDef& op);

/// A request, checked and compiled, for every run with the same feeds, fetches and targets.
struct PreparedRun {
  PreparedRun(GraphData& graph, Request asked, SessionVariables& session_variables);

  Request request;
  std::vector<TensorSpec> feed_specs;
  std::vector<SessionVariables::Entry*> variables;

  /// It takes the feeds and then the variables' handles. Null if the engine cannot take the run whole.
  std::unique_ptr<engine::Executable> executable;
  /// If it cannot, the type of an op that it cannot take.
  std::string obstacle;

  /// Made when libtensorflow first runs it.
  mutable std::mutex signature_mutex;
  mutable std::optional<runtime::TfSession::Signature> signature;
};

}  // namespace tfcpp::graph
