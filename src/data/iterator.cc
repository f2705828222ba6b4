#include "tfcpp/data/iterator.h"

#include <chrono>
#include <future>
#include <mutex>
#include <thread>

#include "core/immortal.h"
#include "core/schema.h"
#include "data/dataset_op.h"
#include "dispatch/dispatch.h"
#include "graph/graph_data.h"
#include "runtime/tensor_bridge.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp::data {
namespace {

using runtime::ForeignObject;

/// An iterator's threads work ahead, and would crash if they were still at it when libtensorflow is destroyed.
class LiveIterators {
 public:
  /// The same iterator, which is now stopped when the process exits.
  static Tensor track(const Tensor& handle) {
    static const Immortal<LiveIterators> live;
    [[maybe_unused]] static const int registered = std::atexit([] { live->stop(); });
    const auto object = std::make_shared<ForeignObject>(std::move(handle.buffer().object<ForeignObject>()->handle));
    const std::scoped_lock lock(live->mutex_);
    std::erase_if(live->objects_, [](const auto& other) { return other.expired(); });
    live->objects_.emplace_back(object);
    return {resource, handle.shape(), Buffer::hold(object)};
  }

 private:
  void stop() {
    // Stopping waits for running callbacks, and a generator may be blocked for good.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    const std::scoped_lock lock(mutex_);
    std::vector<std::future<void>> stopped;
    for (const auto& weak : objects_) {
      const auto object = weak.lock();
      if (!object) continue;
      // An op that is given the stand-in fails cleanly.
      auto handle = std::exchange(object->handle, runtime::to_handle(flag_tensor(false)));
      std::packaged_task<void()> task([handle = std::move(handle)]() mutable { handle.reset(); });
      stopped.push_back(task.get_future());
      std::thread(std::move(task)).detach();
    }
    for (const std::future<void>& one : stopped) one.wait_until(deadline);
  }

  std::mutex mutex_;
  std::vector<std::weak_ptr<ForeignObject>> objects_;
};

std::vector<GraphElement> variables_of(const Operation& initializer) {
  std::vector<GraphElement> handles;
  for (const graph::Node* node : graph::with_ancestors({&initializer.node()})) {
    if (node->is("VarHandleOp")) handles.emplace_back(node->graph->node(node->id).operation());
  }
  return handles;
}

}  // namespace

Iterator::Iterator(const Dataset& dataset) : spec_(dataset.element_spec()) {
  handle_ = in_graph() ? execute("IteratorV2", {}, with_outputs(spec_, {{"shared_name", ""}, {"container", ""}}))[0]
                       : execute("AnonymousIteratorV3", {}, with_outputs(spec_))[0];
  if (executing_eagerly()) handle_ = LiveIterators::track(handle_);
  dispatch(schema::get("MakeIterator"), Tensors{prepared_to_run(dataset), handle_}, {}, {},
           in_graph() ? &initializer_ : nullptr);
}

Operation Iterator::initializer() const {
  if (!initializer_.defined())
    throw FailedPreconditionError("The iterator has no initializer. Use make_initializable_iterator in a Graph");
  return initializer_;
}

std::vector<Tensor> Iterator::get_next_components() const {
  // A session brings a variable up to date only for a run that needs it, and the iterator alone does not show that.
  const Scope needing =
      initializer_.defined() && !inside_function() ? control_dependencies(variables_of(initializer_)) : Scope([] {});
  return with_shapes(execute("IteratorGetNext", {handle_}, with_outputs(spec_)), spec_);
}

std::optional<std::vector<Tensor>> Iterator::next_components() const {
  if (!executing_eagerly()) {
    throw FailedPreconditionError(
        "A loop over a dataset cannot be traced. Loop outside the function, or use `reduce` or `get_next`");
  }
  try {
    return get_next_components();
  } catch (const OutOfRangeError&) {
    return std::nullopt;
  }
}

}  // namespace tfcpp::data
