#pragma once

#include <chrono>
#include <concepts>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tfcpp/core/explanation.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {

namespace graph {
class SessionState;
}

/// Python's `ConfigProto`.
struct SessionOptions {
  /// The most devices of each type, such as `{{"GPU", 0}}`.
  std::map<std::string, int> device_count{};
  /// How many ops libtensorflow may run at once. 0 is `config::threads()`, which also caps it, and which alone sets the
  /// threads within an op.
  int inter_op_parallelism_threads = 0;
  /// Whether an op that is placed on a device that cannot run it goes to one that can.
  bool allow_soft_placement = false;
  /// The timeout of a run that has none of its own. 0 is none.
  std::chrono::milliseconds operation_timeout{};
};

struct RunOptions {
  /// Operations to run for their effects.
  GraphElements targets{};
  /// A run that is still waiting or looping after this long throws `DeadlineExceededError`. 0 is none.
  std::chrono::milliseconds timeout{};
};

/// Runs parts of a graph, and holds the values of its variables. The graph may grow between runs. Copies name the same
/// session, and any number of threads may run it.
class Session {
 public:
  /// A session of the default graph.
  explicit Session(const SessionOptions& options = {});
  explicit Session(const Graph& graph, const SessionOptions& options = {});
  explicit Session(std::shared_ptr<graph::SessionState> state) : state_(std::move(state)) {}

  /// The value of each fetch. That of an operation is an undefined tensor.
  std::vector<Tensor> run(const GraphElements& fetches, const Feeds& feeds = {}, const RunOptions& options = {}) const;
  template <std::convertible_to<GraphElement> T>
  Tensor run(const T& fetch, const Feeds& feeds = {}, const RunOptions& options = {}) const {
    return run(GraphElements{fetch}, feeds, options)[0];
  }

  Graph graph() const;
  /// `Tensor::eval` and `Operation::run` use this session until the scope ends.
  Scope as_default() const;
  /// Cancels runs that are waiting or looping, and frees the variables. Later runs are errors.
  void close() const;

  /// How the runs so far were computed. A run that went to libtensorflow whole lists the op that sent it there.
  Explanation explain() const;

  bool operator==(const Session&) const = default;

 private:
  std::shared_ptr<graph::SessionState> state_;
};

/// The session whose `as_default` scope the calling thread is in. It is an error if there is none.
Session get_default_session();

}  // namespace tfcpp
