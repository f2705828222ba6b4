#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"
#include "tfcpp/graph/operation.h"

/// Queues of tensors. In a graph, each session has its own contents. An eager queue is freed with its last copy.
namespace tfcpp::queue {

/// One value for each component of a queue's elements. A literal takes its component's dtype.
class Components : public std::vector<Operand> {
 public:
  Components(std::initializer_list<Operand> values) : vector(values) {}
  Components(const std::vector<Tensor>& values) : vector(values.begin(), values.end()) {}
};

struct QueueOptions {
  /// One for each component. Without them, elements may have any shape, but cannot be dequeued many at a time.
  std::vector<Shape> shapes{};
  /// Queues of a graph that have the same one are one queue.
  std::string shared_name{};
  std::string name{};
};

struct CloseOptions {
  bool cancel_pending_enqueues = false;
  std::string name{};
};

/// Enqueueing waits while it is full, and dequeueing while it has too few. Once it is closed, the first throws
/// `CancelledError`, and the second `OutOfRangeError` if it would have to wait.
class QueueBase {
 public:
  Operation enqueue(const Components& vals, const NameOptions& options = {}) const;
  /// Enqueues each row.
  Operation enqueue_many(const Components& vals, const NameOptions& options = {}) const;

  std::vector<Tensor> dequeue(const NameOptions& options = {}) const;
  /// `n` elements, stacked.
  std::vector<Tensor> dequeue_many(const Operand& n, const NameOptions& options = {}) const;
  /// The same, but a closed queue gives what it has left.
  std::vector<Tensor> dequeue_up_to(const Operand& n, const NameOptions& options = {}) const;

  Tensor size(const NameOptions& options = {}) const;
  Operation close(const CloseOptions& options = {}) const;
  Tensor is_closed(const NameOptions& options = {}) const;

  const std::vector<DType>& dtypes() const { return dtypes_; }
  const std::vector<Shape>& shapes() const { return shapes_; }
  const Tensor& queue_ref() const { return handle_; }

 protected:
  QueueBase(std::string_view op_type, std::int64_t capacity, std::vector<DType> dtypes, const QueueOptions& options,
            Attrs attrs = {});
  /// Declares a scalar that the op puts before the components that it was given.
  void prepend_component(DType dtype);

 private:
  std::vector<Tensor> checked(const Components& vals, const Dims& batch) const;
  std::vector<Tensor> shaped(std::vector<Tensor> components, const Dims& batch) const;
  Shape batched_shape(std::size_t component, Dims batch) const;

  std::vector<DType> dtypes_;
  std::vector<Shape> shapes_;
  Tensor handle_;
};

/// A `capacity` of -1 is unbounded.
class FIFOQueue : public QueueBase {
 public:
  FIFOQueue(std::int64_t capacity, const std::vector<DType>& dtypes, const QueueOptions& options = {});
};

struct PaddingFIFOQueueOptions {
  std::string shared_name{};
  std::string name{};
};

/// A dimension of -1 may differ between elements. `dequeue_many` pads it with zeros.
class PaddingFIFOQueue : public QueueBase {
 public:
  PaddingFIFOQueue(std::int64_t capacity, const std::vector<DType>& dtypes, const std::vector<Shape>& shapes,
                   const PaddingFIFOQueueOptions& options = {});
};

/// Each element has an int64 before its `types`, and the lowest leaves first.
class PriorityQueue : public QueueBase {
 public:
  PriorityQueue(std::int64_t capacity, const std::vector<DType>& types, const QueueOptions& options = {});
};

struct RandomShuffleQueueOptions {
  std::vector<Shape> shapes{};
  std::optional<std::int64_t> seed{};
  std::string shared_name{};
  std::string name{};
};

/// Elements leave in a random order. Until it is closed, it holds `min_after_dequeue` of them back.
class RandomShuffleQueue : public QueueBase {
 public:
  RandomShuffleQueue(std::int64_t capacity, std::int64_t min_after_dequeue, const std::vector<DType>& dtypes,
                     const RandomShuffleQueueOptions& options = {});
};

}  // namespace tfcpp::queue
