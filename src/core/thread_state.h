#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/core/scope.h"

namespace tfcpp {

class Tape;
namespace graph {
class GraphData;
class SessionState;
}  // namespace graph

/// Where a thread's ops go. Tracing swaps it as a whole, since a tape records in one graph only.
struct OpContext {
  std::shared_ptr<graph::GraphData> graph;  // Null when ops run eagerly.
  std::vector<std::shared_ptr<Tape>> tapes;
};

/// The scopes that the calling thread has open.
struct ThreadState {
  OpContext context;
  std::string device;
  Backend backend = Backend::native;
  std::shared_ptr<graph::SessionState> session;
  /// Called between the iterations of a loop. It throws if the run should stop.
  const std::function<void()>* check_interrupt = nullptr;

  /// Whether the engine may compute here.
  bool runs_natively() const;
};

/// Stays usable in the destructors of static and thread-local objects.
ThreadState& thread_state();

/// Ops compute at once, unseen by tapes, until the scope ends.
Scope eager_scope();

/// Sets a field of the thread's state until the scope ends.
template <class T>
Scope scoped_set(T& field, T value) {
  return Scope([&field, saved = std::exchange(field, std::move(value))]() mutable { field = std::move(saved); });
}

}  // namespace tfcpp
