#include "tfcpp/graph/session.h"

#include "core/lru_cache.h"
#include "core/thread_state.h"
#include "graph/prepared_run.h"

namespace tfcpp {
namespace graph {
namespace {

constexpr std::size_t kKeptRuns = 256;

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// All that `close` frees. A run that is under way keeps it alive.
class OpenSession {
 public:
  OpenSession(std::shared_ptr<GraphData> graph, SessionOptions options)
      : graph_(std::move(graph)), options_(std::move(options)) {}

  template <class MakeRequest>
  std::shared_ptr<const PreparedRun> prepare(std::string_view key, MakeRequest make_request) {
    return runs_.find_or_make(key,
                              [&] { return std::make_shared<const PreparedRun>(*graph_, make_request(), variables_); });
  }

  std::vector<Tensor> run(const PreparedRun& prepared, Tensors& values, milliseconds timeout) {
    if (timeout == milliseconds::zero()) timeout = options_.operation_timeout;
    ThreadState& thread = thread_state();
    if (prepared.executable && thread.backend == Backend::native) {
      if (prepared.variables.empty()) return run_natively(prepared, values, timeout, thread);
      if (const auto held = variables_.hold_natively(prepared.variables, [this]() -> Mirror& { return mirror(); })) {
        for (const auto* variable : prepared.variables) values.push_back(variable->handle);
        return run_natively(prepared, values, timeout, thread);
      }
    }
    return run_in_tensorflow(prepared, values, timeout);
  }

  void cancel() {
    const std::scoped_lock lock(mirror_mutex_);
    cancelled_ = true;
    if (mirror_) mirror_->session().close();
  }

  Explanation explain() const {
    Explanation explanation;
    for (const auto& prepared : runs_.values()) {
      if (prepared->executable)
        prepared->executable->explain(explanation);
      else
        explanation.add_fallback(prepared->obstacle);
    }
    return explanation;
  }

 private:
  void check_not_cancelled() const {
    if (cancelled_) throw CancelledError("The session was closed during the run");
  }

  std::vector<Tensor> run_natively(const PreparedRun& prepared, const Tensors& inputs, milliseconds timeout,
                                   ThreadState& thread) const {
    const auto deadline = timeout > milliseconds::zero() ? Clock::now() + timeout : Clock::time_point::max();
    const auto check = [&] {
      check_not_cancelled();
      if (Clock::now() > deadline)
        throw DeadlineExceededError("The run took longer than its timeout of ", timeout.count(), " ms");
    };
    const std::function<void()> check_interrupt = std::ref(check);
    const Scope watched(
        [&thread, outer = std::exchange(thread.check_interrupt, &check_interrupt)] { thread.check_interrupt = outer; });
    return prepared.executable->run(inputs);
  }

  std::vector<Tensor> run_in_tensorflow(const PreparedRun& prepared, const Tensors& values, milliseconds timeout) {
    Mirror& copy = mirror();
    {
      const std::scoped_lock lock(prepared.signature_mutex);
      if (!prepared.signature) prepared.signature = copy.prepare(*graph_, prepared.request);
    }

    const Scope held = variables_.hold_in_tensorflow(prepared.variables, copy);
    const Request& request = prepared.request;
    std::vector<Tensor> results;
    if (!request.roots().empty()) results = copy.session().run(prepared.signature.value(), values, timeout);
    // A result may be a reference variable's own memory, which the next run writes.
    for (Tensor& result : results) {
      if (is_plain(result.dtype())) result.mutable_bytes();
    }
    for (std::ptrdiff_t i = 0; i < std::ssize(request.fetches); ++i) {
      if (const auto fed = request.feed_position(request.fetches[i])) results.insert(results.begin() + i, values[*fed]);
    }
    return results;
  }

  Mirror& mirror() {
    const std::scoped_lock lock(mirror_mutex_);
    check_not_cancelled();
    if (!mirror_) mirror_ = std::make_unique<Mirror>(options_);
    return *mirror_;
  }

  std::shared_ptr<GraphData> graph_;
  SessionOptions options_;
  SessionVariables variables_;
  LruCache<const PreparedRun> runs_{kKeptRuns};
  std::mutex mirror_mutex_;
  std::unique_ptr<Mirror> mirror_;
  std::atomic<bool> cancelled_ = false;
};

Tensor fed_value(const Operand& given, const TensorSpec& spec, const Output& feed) {
  const auto refuse = [&](const auto& reason) {
    return InvalidArgumentError("Cannot feed '", feed.name(), "', which is ", spec, ": ", reason);
  };
  Tensor value;
  try {
    value = given.to_tensor(spec.dtype);
    if (value.is_symbolic()) value = get_static_value(value);
  } catch (const InvalidArgumentError& error) {
    throw refuse(error.what());
  }
  if (!value.defined()) throw refuse("the value is a symbolic tensor");
  if (value.dtype() != spec.dtype || !value.shape().is_compatible_with(spec.shape))
    throw refuse(detail::concat("the value is ", value.spec()));
  return value;
}

}  // namespace

class SessionState {
 public:
  SessionState(const Graph& of, const SessionOptions& options)
      : graph(of.data().shared_from_this()), open_(std::make_shared<OpenSession>(graph, options)) {}

  std::shared_ptr<OpenSession> open() const {
    const std::scoped_lock lock(mutex_);
    if (!open_) throw FailedPreconditionError("The session has been closed");
    return open_;
  }

  void close() {
    std::unique_lock lock(mutex_);
    const auto closing = std::exchange(open_, nullptr);
    lock.unlock();
    if (closing) closing->cancel();
  }

  const std::shared_ptr<GraphData> graph;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<OpenSession> open_;
};

}  // namespace graph

Session::Session(const SessionOptions& options) : Session(get_default_graph(), options) {}

Session::Session(const Graph& graph, const SessionOptions& options)
    : state_(std::make_shared<graph::SessionState>(graph, options)) {
  if (options.inter_op_parallelism_threads < 0 || options.operation_timeout.count() < 0)
    throw InvalidArgumentError("Session: a thread count or a timeout cannot be negative");
}

std::vector<Tensor> Session::run(const GraphElements& fetches, const Feeds& feeds, const RunOptions& options) const {
  const graph::GraphData& data = *state_->graph;
  const auto session = state_->open();

  // The key is the graph's state, how many there are of each kind, and then the elements themselves.
  SmallVector<graph::Element, 8> elements;
  for (const GraphElement& fetch : fetches) elements.push_back(data.find_element(fetch));
  for (const GraphElement& target : options.targets) elements.push_back({data.find_element(target).node, nullptr});
  const std::size_t first_feed = elements.size();
  for (const Feed& feed : feeds) {
    elements.push_back(data.find_element(feed.key));
    if (elements.back().output == nullptr)
      throw InvalidArgumentError("Cannot feed the operation '", elements.back().node->name,
                                 "'. Feed a tensor, such as '", elements.back().node->name, ":0'");
  }
  SmallVector<std::uintptr_t, 12> key{data.edits.load(), first_feed};
  for (const auto& [node, output] : elements)
    key.push_back(output != nullptr ? reinterpret_cast<std::uintptr_t>(output)
                                    : reinterpret_cast<std::uintptr_t>(node));

  const auto prepared = session->prepare({reinterpret_cast<const char*>(key.data()), key.size() * sizeof key[0]}, [&] {
    graph::Request request;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (elements[i].output == nullptr)
        request.targets.push_back(elements[i].node);
      else
        (i < first_feed ? request.fetches : request.feeds).push_back(elements[i].output);
    }
    return request;
  });

  Tensors values;
  for (std::size_t i = 0; i < feeds.size(); ++i)
    values.push_back(graph::fed_value(feeds[i].value, prepared->feed_specs[i], *prepared->request.feeds[i]));
  std::vector<Tensor> results = session->run(*prepared, values, options.timeout);
  for (std::size_t i = 0; i < fetches.size(); ++i) {
    if (elements[i].output == nullptr) results.insert(results.begin() + static_cast<std::ptrdiff_t>(i), Tensor());
  }
  return results;
}

Graph Session::graph() const { return Graph(state_->graph); }
Scope Session::as_default() const { return scoped_set(thread_state().session, state_); }
void Session::close() const { state_->close(); }
Explanation Session::explain() const { return state_->open()->explain(); }

Session get_default_session() {
  const auto& session = thread_state().session;
  if (!session)
    throw FailedPreconditionError(
        "There is no default session on this thread, and a graph's tensor has no value without one. Open one with "
        "`const auto scope = session.as_default();`, or call session.run");
  return Session(session);
}

Tensor Tensor::eval() const { return eval({}); }
Tensor Tensor::eval(const Feeds& feeds) const {
  return is_symbolic() ? get_default_session().run(*this, feeds) : *this;
}
void Operation::run() const { run({}); }
void Operation::run(const Feeds& feeds) const { get_default_session().run(*this, feeds); }

}  // namespace tfcpp
