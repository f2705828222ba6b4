#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "core/op_def.h"

namespace tfcpp {

inline bool can_have_gradient(DType dtype) {
  return is_floating(dtype) || is_complex(dtype) || dtype == resource || dtype == variant;
}

/// An op as it was called, with what its gradient may need.
struct RecordedOp {
  /// From the gradients of the outputs to those of the inputs.
  using Backward = std::function<std::vector<Tensor>(const std::vector<Tensor>&)>;

  const OpDef* op;
  Attrs attrs;
  Tensors inputs{};
  Tensors outputs{};
  Backward custom{};  // If set, it replaces the op's rule.
};

/// The ops that depend on watched tensors, in order. It records on the thread that started it.
class Tape {
 public:
  /// A new tape, recording the calling thread's ops.
  static std::shared_ptr<Tape> start(bool watch_accessed_variables);
  /// Whether any of the calling thread's tapes is recording.
  static bool any_recording();

  explicit Tape(bool watch_accessed_variables) : watch_accessed_variables_(watch_accessed_variables) {}

  void watch(const Tensor& tensor);
  bool watches(const Tensor& tensor) const { return watched_.contains(tensor.id()); }
  void record(const OpDef& op, const Attrs& attrs, std::span<const Tensor> inputs, std::span<const Tensor> outputs,
              const RecordedOp::Backward& custom = {});
  /// Forgets its last ops while only it holds their results, since nobody can ask for their gradients.
  void drop_abandoned();
  /// Takes note that a node has gained inputs and outputs, if it was recorded.
  void amend(const RecordedOp& op);
  const std::vector<RecordedOp>& ops() const { return ops_; }
  /// The handles of the variables that it watches, in the order in which it met them.
  const std::vector<Tensor>& variables() const { return variables_; }

  /// Stops for good, and lets go of all that it recorded.
  void finish();
  bool finished() const { return finished_; }

  int pauses = 0;

 private:
  bool recording() const { return !finished_ && pauses == 0; }

  bool watch_accessed_variables_;
  std::atomic<bool> finished_ = false;
  std::unordered_map<const void*, Tensor> watched_;  // Holding each tensor keeps its id from being reused.
  std::vector<Tensor> variables_;
  std::vector<RecordedOp> ops_;
};

}  // namespace tfcpp
