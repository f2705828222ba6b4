#include "tfcpp/v1/queue.h"

#include <mutex>

#include "core/immortal.h"
#include "core/schema.h"
#include "graph/compute.h"
#include "ops/random_streams.h"
#include "tfcpp/raw_ops.h"
#include "v1/support.h"

namespace tfcpp::queue {
namespace {

/// libtensorflow knows an eager queue by its name, and caches a kernel for each name for ever, so names are used again.
class Names {
 public:
  std::string take() {
    const std::scoped_lock lock(mutex_);
    if (free_.empty()) return detail::concat("tfcpp_queue_", made_++);
    std::string name = std::move(free_.back());
    free_.pop_back();
    return name;
  }

  void give_back(std::string name) {
    const std::scoped_lock lock(mutex_);
    free_.push_back(std::move(name));
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> free_;
  std::int64_t made_ = 0;
};

Names& names() {
  static const Immortal<Names> instance;
  return *instance;
}

void destroy(const Tensor& handle, const std::string& name) noexcept {
  try {
    graph::compute(schema::get("DestroyResourceOp"), {&handle, 1}, {}, "");
    names().give_back(name);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): no op runs during exit, which frees it anyway.
  }
}

/// The handle owns the queue, so a traced function that has captured it keeps the queue too.
Tensor make_eager_queue(std::string_view op_type, Attrs attrs) {
  const std::string name = names().take();
  attrs.set("shared_name", name);
  const Tensor handle = execute(op_type, {}, attrs)[0];
  return Tensor(std::shared_ptr<detail::TensorData>(handle.shared_data().get(),
                                                    [handle, name](const void*) { destroy(handle, name); }));
}

Attrs shuffle_attrs(std::int64_t min_after_dequeue, std::optional<std::int64_t> seed) {
  const auto [global, op] = random::stateful_seeds(seed);
  return {{"min_after_dequeue", min_after_dequeue}, {"seed", global}, {"seed2", op}};
}

/// How many elements `dequeue_many` gives, or -1 if that is not known yet.
std::int64_t static_count(const Tensor& n) {
  const Tensor value = get_static_value(n);
  return value.defined() ? value.item<std::int32_t>() : -1;
}

}  // namespace

QueueBase::QueueBase(std::string_view op_type, std::int64_t capacity, std::vector<DType> dtypes,
                     const QueueOptions& options, Attrs attrs)
    : dtypes_(std::move(dtypes)), shapes_(options.shapes) {
  if (!shapes_.empty() && shapes_.size() != dtypes_.size())
    throw InvalidArgumentError("A queue of ", dtypes_.size(), " dtypes needs as many shapes, got ", shapes_.size());
  for (const Shape& shape : shapes_) {
    if (op_type == "PaddingFIFOQueueV2" ? shape.has_rank() : shape.is_fully_defined()) continue;
    throw InvalidArgumentError("A queue needs full shapes, or for a PaddingFIFOQueue known ranks, got ", shape);
  }
  attrs.set("component_types", dtypes_);
  attrs.set("shapes", shapes_);
  attrs.set("capacity", capacity);
  attrs.set("shared_name", options.shared_name);
  const Scope outside_functions = init_scope();
  if (executing_eagerly() && !options.shared_name.empty())
    throw InvalidArgumentError("Only a graph's queues have a shared_name. To share the eager queue '",
                               options.shared_name, "', copy it");
  handle_ = executing_eagerly() ? make_eager_queue(op_type, attrs) : execute(op_type, {}, attrs, {options.name})[0];
}

void QueueBase::prepend_component(DType dtype) {
  dtypes_.insert(dtypes_.begin(), dtype);
  if (!shapes_.empty()) shapes_.insert(shapes_.begin(), Shape());
}

Shape QueueBase::batched_shape(std::size_t component, Dims batch) const {
  if (shapes_.empty()) return Shape::unknown();
  for (const std::int64_t dim : shapes_[component]) batch.push_back(dim);
  return batch;
}

std::vector<Tensor> QueueBase::checked(const Components& vals, const Dims& batch) const {
  if (vals.size() != dtypes_.size())
    throw InvalidArgumentError("The queue's elements have ", dtypes_.size(), " components, got ", vals.size());
  std::vector<Tensor> components;
  for (std::size_t i = 0; i < vals.size(); ++i) {
    const Tensor& value = components.emplace_back(vals[i].to_tensor(dtypes_[i]));
    const TensorSpec expected{batched_shape(i, batch), dtypes_[i]};
    if (value.dtype() != expected.dtype || !value.shape().is_compatible_with(expected.shape))
      throw InvalidArgumentError("Expected the queue's component ", i, " to have ", expected, ", got ", value.spec());
    if (!batch.empty() && value.rank() == 0)
      throw InvalidArgumentError("enqueue_many: expected rows in component ", i, ", got a scalar");
  }
  return components;
}

std::vector<Tensor> QueueBase::shaped(std::vector<Tensor> components, const Dims& batch) const {
  for (std::size_t i = 0; i < components.size(); ++i) {
    if (components[i].is_symbolic()) components[i].set_shape(batched_shape(i, batch));
  }
  return components;
}

Operation QueueBase::enqueue(const Components& vals, const NameOptions& options) const {
  const Scope graph = v1::in_graph_of(handle_);
  return raw_ops::QueueEnqueueV2(handle_, checked(vals, {}), {.name = options.name});
}

Operation QueueBase::enqueue_many(const Components& vals, const NameOptions& options) const {
  const Scope graph = v1::in_graph_of(handle_);
  return raw_ops::QueueEnqueueManyV2(handle_, checked(vals, {-1}), {.name = options.name});
}

std::vector<Tensor> QueueBase::dequeue(const NameOptions& options) const {
  const Scope graph = v1::in_graph_of(handle_);
  return shaped(raw_ops::QueueDequeueV2(handle_, dtypes_, {.name = options.name}), {});
}

std::vector<Tensor> QueueBase::dequeue_many(const Operand& n, const NameOptions& options) const {
  const Scope graph = v1::in_graph_of(handle_);
  const Tensor count = n.to_tensor(int32);
  return shaped(raw_ops::QueueDequeueManyV2(handle_, count, dtypes_, {.name = options.name}), {static_count(count)});
}

std::vector<Tensor> QueueBase::dequeue_up_to(const Operand& n, const NameOptions& options) const {
  const Scope graph = v1::in_graph_of(handle_);
  return shaped(raw_ops::QueueDequeueUpToV2(handle_, n.to_tensor(int32), dtypes_, {.name = options.name}), {-1});
}

Tensor QueueBase::size(const NameOptions& options) const {
  const Scope graph = v1::in_graph_of(handle_);
  return raw_ops::QueueSizeV2(handle_, options);
}

Operation QueueBase::close(const CloseOptions& options) const {
  const Scope graph = v1::in_graph_of(handle_);
  return raw_ops::QueueCloseV2(handle_, {options.cancel_pending_enqueues, options.name});
}

Tensor QueueBase::is_closed(const NameOptions& options) const {
  const Scope graph = v1::in_graph_of(handle_);
  return raw_ops::QueueIsClosedV2(handle_, options);
}

FIFOQueue::FIFOQueue(std::int64_t capacity, const std::vector<DType>& dtypes, const QueueOptions& options)
    : QueueBase("FIFOQueueV2", capacity, dtypes, options) {}

PaddingFIFOQueue::PaddingFIFOQueue(std::int64_t capacity, const std::vector<DType>& dtypes,
                                   const std::vector<Shape>& shapes, const PaddingFIFOQueueOptions& options)
    : QueueBase("PaddingFIFOQueueV2", capacity, dtypes, {shapes, options.shared_name, options.name}) {}

PriorityQueue::PriorityQueue(std::int64_t capacity, const std::vector<DType>& types, const QueueOptions& options)
    : QueueBase("PriorityQueueV2", capacity, types, options) {
  prepend_component(int64);
}

RandomShuffleQueue::RandomShuffleQueue(std::int64_t capacity, std::int64_t min_after_dequeue,
                                       const std::vector<DType>& dtypes, const RandomShuffleQueueOptions& options)
    : QueueBase("RandomShuffleQueueV2", capacity, dtypes, {options.shapes, options.shared_name, options.name},
                shuffle_attrs(min_after_dequeue, options.seed)) {}

}  // namespace tfcpp::queue
