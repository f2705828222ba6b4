#include "engine/plan.h"

#include "core/function_body.h"
#include "core/settings.h"
#include "core/variable_storage.h"
#include "engine/passes/passes.h"
#include "engine/prepared_weights.h"
#include "engine/step_timer.h"
#include "kernels/cpu.h"

namespace tfcpp::engine {
/// What one run at a time needs, kept for the next.
struct Plan::Workspace {
  Workspace(const Ir& ir, const Schedule& schedule) : slots(schedule), weights(ir, schedule, slots) {}

  Slots slots;
  PreparedWeights weights;
  std::vector<VariableStorage*> variables;
  std::vector<std::size_t> lock_order;
  std::vector<std::unique_lock<std::mutex>> locks;
};

class Plan::Run {
 public:
  Run(const Plan& plan, Workspace& workspace)
      : plan_(plan), ir_(plan.ir_), schedule_(plan.schedule_), work_(workspace), slots_(workspace.slots) {}
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  ~Run() {
    slots_.end_run();
    work_.locks.clear();
  }

  std::vector<Tensor> run(std::span<const Tensor> inputs, std::byte* arena) {
    slots_.addresses[kArenaSlot] = arena;
    for (std::size_t i = 0; i < inputs.size(); ++i) slots_.fill(schedule_.input_slots[i], inputs[i].buffer());

    if (!ir_.variables.empty()) load_variables(inputs);

    const kernels::FlushDenormals flush;
    work_.weights.refresh_prologue(plan_.run_op_);
    for_each_step(ir_, [&](std::size_t i) { run_step(i); });

    std::vector<Tensor> outputs;
    outputs.reserve(ir_.outputs.size());
    for (std::size_t i = 0; i < ir_.outputs.size(); ++i)
      outputs.push_back(tensor_at(ir_.outputs[i], schedule_.outputs[i]));
    return outputs;
  }

 private:
  void load_variables(std::span<const Tensor> inputs) {
    work_.variables.clear();
    work_.lock_order.clear();
    for (const VariableUse& use : ir_.variables) {
      work_.lock_order.push_back(work_.variables.size());
      work_.variables.push_back(VariableStorage::of(inputs[use.input]));
    }
    // Every thread locks in the order of the addresses, so none waits for another in a circle.
    std::ranges::sort(work_.lock_order, {}, [&](std::size_t i) { return work_.variables[i]; });
    for (const std::size_t i : work_.lock_order) {
      VariableStorage& variable = *work_.variables[i];
      std::unique_lock lock(variable.mutex());
      work_.weights.load_variable(i, variable);
      if (ir_.variables[i].written) work_.locks.push_back(std::move(lock));
    }
  }

  /// The buffer of a variable that only it and this run hold, or else a new one.
  Buffer buffer_for(const Allocation& allocation) const {
    if (allocation.replaces != kNone) {
      const Buffer& loaded = slots_.buffers[schedule_.variable_slots[allocation.replaces]];
      if (loaded.data() == work_.variables[allocation.replaces]->buffer().data() && loaded.is_exclusive(2))
        return loaded;
    }
    return Buffer::allocate(allocation.bytes);
  }

  void run_step(std::size_t index) {
    const Node& node = ir_.nodes[index];
    const Step& step = schedule_.steps[index];
    if (node.kind == Node::Kind::native) {
      for (const Allocation& allocation : step.allocations) slots_.fill(allocation.slot, buffer_for(allocation));
      work_.weights.refresh_packings(index);
      step.run_kernel(slots_.addresses.data(), work_.weights.packed_addresses());
    } else if (node.kind == Node::Kind::store) {
      work_.variables[node.variable]->replace(slots_.buffers[step.inputs[0].slot]);
    } else {
      run_unplanned(node, step);
    }
    for (const int slot : step.released_slots) slots_.buffers[slot] = {};
  }

  void run_unplanned(const Node& node, const Step& step) {
    Tensors inputs;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) inputs.push_back(tensor_at(node.inputs[i], step.inputs[i]));
    last_unplanned_ = plan_.run_op_(*node.op, inputs, node.attrs, node.device);
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      const TensorSpec& expected = ir_.values[node.outputs[i]].spec;
      const Tensor& output = last_unplanned_[i];
      // Some ops, such as Svd, have outputs that they do not fill and whose shape functions say otherwise.
      const bool is_used = std::ranges::count(step.released_slots, step.outputs[i].slot) == 0;
      if (is_used && (output.dtype() != expected.dtype || !output.shape().is_compatible_with(expected.shape))) {
        throw InvalidArgumentError(node.op->name, ": the graph says that output ", i, " is ", expected, ", but it is ",
                                   output.spec());
      }
      slots_.fill(step.outputs[i].slot, output.buffer());
    }
  }

  Tensor tensor_at(ValueId id, const Place& place) const {
    const TensorSpec& spec = ir_.values[id].spec;
    if (spec.shape.is_fully_defined()) return {spec.dtype, spec.shape, slots_.buffers[place.slot]};
    // Only the last node can have an output whose shape was not planned.
    const auto& outputs = ir_.nodes.back().outputs;
    return last_unplanned_[std::ranges::find(outputs, id) - outputs.begin()];
  }

  const Plan& plan_;
  const Ir& ir_;
  const Schedule& schedule_;
  Workspace& work_;
  Slots& slots_;

  Tensors last_unplanned_;
};

Plan::Plan(Segment segment, RunOp run_op)
    : ir_(optimize(std::move(segment.ir), {settings::take_threads(), kernels::private_cache_bytes()})),
      schedule_(make_schedule(ir_, settings::take_threads())),
      next_(std::move(segment.next)),
      run_op_(run_op) {}

Plan::~Plan() = default;

std::vector<Tensor> Plan::run(std::span<const Tensor> inputs, std::byte* arena) const {
  const auto workspace = workspaces_.borrow(ir_, schedule_);
  return Run(*this, *workspace).run(inputs, arena);
}

void Plan::explain(Explanation& explanation) const {
  Explanation::Plan& plan = explanation.plans.emplace_back();
  Specs inputs = ir_.specs(ir_.inputs);
  plan.inputs =
      "(" + detail::join(std::views::filter(inputs, [](const TensorSpec& spec) { return spec.dtype != resource; })) +
      ")";
  plan.arena_bytes = arena_bytes();
  for (const Node& node : ir_.nodes) {
    plan.steps.push_back(describe(ir_, node));
    if (node.needs_tensorflow) explanation.add_fallback(node.op->name);
    if (const auto* nested = dynamic_cast<const NestedOp*>(node.native.get())) {
      const Ir body = nested->body();
      for (const Node& inner : body.nodes) plan.steps.push_back("  " + describe(body, inner));
    }
  }
  for (const Node& node : ir_.nodes) {
    for (const FunctionRef& function : functions_in(node.attrs)) function.body->explain(explanation);
  }
}

}  // namespace tfcpp::engine
