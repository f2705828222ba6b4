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
}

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

  /// Whether the engine may compute here.
  bool runs_natively() const;
};

/// Stays usable in the destructors of static and thread-local objects.
ThreadState& thread_state();

/// Whether `device` is unset or the first CPU.
bool is_host_device(const std::string& device);

/// Sets a field of the thread's state until the scope ends.
template <class T>
Scope scoped_set(T& field, T value) {
  return Scope([&field, saved = std::exchange(field, std::move(value))]() mutable { field = std::move(saved); });
}

}  // namespace tfcpp
