#include "dispatch/tape.h"

#include "core/thread_state.h"
#include "core/variable_storage.h"
#include "dispatch/dispatch.h"

namespace tfcpp {
namespace {

// A tape may finish under another context or thread, so each list drops its own when it can.
void drop_finished_tapes() {
  std::erase_if(thread_state().context.tapes, [](const auto& tape) { return tape->finished(); });
}

}  // namespace

std::shared_ptr<Tape> Tape::start(bool watch_accessed_variables) {
  drop_finished_tapes();
  return thread_state().context.tapes.emplace_back(std::make_shared<Tape>(watch_accessed_variables));
}

bool Tape::any_recording() {
  return std::ranges::any_of(thread_state().context.tapes, [](const auto& tape) { return tape->recording(); });
}

void Tape::watch(const Tensor& tensor) {
  if (watched_.emplace(tensor.id(), tensor).second && variable_traits(tensor) != nullptr) variables_.push_back(tensor);
}

void Tape::record(const OpDef& op, const Attrs& attrs, std::span<const Tensor> inputs, std::span<const Tensor> outputs,
                  const RecordedOp::Backward& custom) {
  if (!recording() || std::ranges::none_of(outputs, can_have_gradient, &Tensor::dtype)) return;
  bool depends = false;
  for (const Tensor& input : inputs) {
    const VariableTraits* variable = variable_traits(input);
    if (watch_accessed_variables_ && variable != nullptr && variable->trainable) watch(input);
    depends = depends || watches(input);
  }
  if (!depends) return;
  ops_.push_back({&op, attrs, {inputs.begin(), inputs.end()}, {outputs.begin(), outputs.end()}, custom});
  for (const Tensor& output : outputs) {
    if (can_have_gradient(output.dtype())) watched_.emplace(output.id(), output);
  }
}

void Tape::drop_abandoned() {
  if (!recording()) return;
  const auto is_abandoned = [&](const Tensor& output) {
    return !output.is_symbolic() && output.shared_data().use_count() == (watches(output) ? 2 : 1);
  };
  for (; !ops_.empty() && std::ranges::all_of(ops_.back().outputs, is_abandoned); ops_.pop_back()) {
    for (const Tensor& output : ops_.back().outputs) watched_.erase(output.id());
  }
}

void Tape::amend(const RecordedOp& op) {
  const auto recorded =
      std::ranges::find(ops_, op.outputs[0].id(), [](const RecordedOp& other) { return other.outputs[0].id(); });
  if (recorded == ops_.end()) return;
  // The inputs that it has stay, since the node knows a tensor from outside its graph only by its capture.
  for (std::size_t i = recorded->inputs.size(); i < op.inputs.size(); ++i) recorded->inputs.push_back(op.inputs[i]);
  recorded->outputs = op.outputs;
  recorded->attrs = op.attrs;
  for (const Tensor& output : op.outputs) {
    if (can_have_gradient(output.dtype())) watched_.emplace(output.id(), output);
  }
}

void Tape::finish() {
  finished_ = true;
  watched_ = {};
  ops_ = {};
  drop_finished_tapes();
}

}  // namespace tfcpp
