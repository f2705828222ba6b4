#include "engine/plan.h"

#include "core/function_body.h"
#include "core/settings.h"
#include "core/variable_storage.h"
#include "engine/passes/passes.h"
#include "engine/tiled_op.h"
#include "kernels/cpu.h"

namespace tfcpp::engine {
namespace {

// Versions that no variable has.
constexpr std::uint64_t kUnknownVersion = 0;
constexpr std::uint64_t kConstantVersion = UINT64_MAX;

}  // namespace

/// What one run at a time needs, kept for the next.
struct Plan::Workspace {
  // These three have an entry for each slot.
  std::vector<Buffer> buffers;
  std::vector<std::byte*> addresses;
  std::vector<std::uint64_t> versions;

  std::vector<int> filled;  // The slots to empty after a run.
  Buffer packed;
  std::vector<std::uint64_t> packed_versions;  // For each packing, the version of what it holds.
  std::vector<VariableStorage*> variables;
  std::vector<std::size_t> lock_order;
  std::vector<std::unique_lock<std::mutex>> locks;
};

class Plan::Run {
 public:
  Run(const Plan& plan, Workspace& workspace)
      : plan_(plan), ir_(plan.ir_), schedule_(plan.schedule_), work_(workspace) {
    if (work_.buffers.empty()) prepare_workspace();
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  ~Run() {
    // A buffer that stayed here would stop its owner from being updated in place.
    for (const int slot : work_.filled) work_.buffers[slot] = {};
    work_.filled.clear();
    work_.locks.clear();
  }

  std::vector<Tensor> run(std::span<const Tensor> inputs, std::byte* arena) {
    work_.addresses[kArenaSlot] = arena;
    for (std::size_t i = 0; i < inputs.size(); ++i) fill(schedule_.input_slots[i], inputs[i].buffer());

    if (!ir_.variables.empty()) load_variables(inputs);

    const kernels::FlushDenormals flush;
    for (std::size_t i = 0; i < ir_.nodes.size(); ++i) {
      const Node& node = ir_.nodes[i];
      const Step& step = schedule_.steps[i];
      if (node.kind == Node::Kind::native)
        run_native(step);
      else if (node.kind == Node::Kind::store)
        work_.variables[node.variable]->replace(work_.buffers[step.inputs[0].slot]);
      else
        run_unplanned(node, step);
      for (const int slot : step.released_slots) work_.buffers[slot] = {};
    }

    std::vector<Tensor> outputs;
    outputs.reserve(ir_.outputs.size());
    for (std::size_t i = 0; i < ir_.outputs.size(); ++i)
      outputs.push_back(tensor_at(ir_.outputs[i], schedule_.outputs[i]));
    return outputs;
  }

 private:
  void prepare_workspace() {
    work_.packed = Buffer::allocate(schedule_.packed_bytes);
    for (const Step& step : schedule_.steps)
      work_.packed_versions.resize(work_.packed_versions.size() + step.kernel.packings.size());
    work_.addresses.resize(schedule_.slot_count);
    work_.versions.resize(schedule_.slot_count);
    work_.buffers.resize(schedule_.slot_count);
    for (const auto& [slot, buffer] : schedule_.constants) fill(slot, buffer, kConstantVersion);
    work_.filled.clear();  // Constants stay from run to run.
  }

  void fill(int slot, Buffer buffer, std::uint64_t version = kUnknownVersion) {
    work_.addresses[slot] = static_cast<std::byte*>(buffer.data());
    work_.versions[slot] = version;
    work_.buffers[slot] = std::move(buffer);
    work_.filled.push_back(slot);
  }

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
      const VariableStorage& variable = *work_.variables[i];
      std::unique_lock lock(variable.mutex());
      if (ir_.variables[i].read) fill(schedule_.variable_slots[i], variable.buffer(), variable.version());
      if (ir_.variables[i].written) work_.locks.push_back(std::move(lock));
    }
  }

  /// The buffer of a variable that only it and this run hold, or else a new one.
  Buffer buffer_for(const Allocation& allocation) const {
    if (allocation.replaces != kNone) {
      const Buffer& loaded = work_.buffers[schedule_.variable_slots[allocation.replaces]];
      if (loaded.data() == work_.variables[allocation.replaces]->buffer().data() && loaded.is_exclusive(2))
        return loaded;
    }
    return Buffer::allocate(allocation.bytes);
  }

  void run_native(const Step& step) {
    for (const Allocation& allocation : step.allocations) fill(allocation.slot, buffer_for(allocation));
    auto* packed = static_cast<std::byte*>(work_.packed.data());
    for (const auto& [input, offset, pack] : step.kernel.packings) {
      const Place& place = step.inputs[input];
      const std::uint64_t version = work_.versions[place.slot];
      std::uint64_t& held = work_.packed_versions[next_packing_++];
      if (version == kUnknownVersion || version != held)
        pack(work_.addresses[place.slot] + place.offset, packed + step.packed_offset + offset);
      held = version;
    }
    step.run_kernel(work_.addresses.data(), packed);
  }

  void run_unplanned(const Node& node, const Step& step) {
    Tensors inputs;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) inputs.push_back(tensor_at(node.inputs[i], step.inputs[i]));
    last_unplanned_ = plan_.run_op_(*node.op, inputs, node.attrs, node.device);
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      const TensorSpec& expected = ir_.values[node.outputs[i]].spec;
      const Tensor& output = last_unplanned_[i];
      if (output.dtype() != expected.dtype || !output.shape().is_compatible_with(expected.shape)) {
        throw InvalidArgumentError(node.op->name, ": the graph says that output ", i, " is ", expected, ", but it is ",
                                   output.spec());
      }
      fill(step.outputs[i].slot, output.buffer());
    }
  }

  Tensor tensor_at(ValueId id, const Place& place) const {
    const TensorSpec& spec = ir_.values[id].spec;
    if (spec.shape.is_fully_defined()) return {spec.dtype, spec.shape, work_.buffers[place.slot]};
    // Only the last node can have an output whose shape was not planned.
    const auto& outputs = ir_.nodes.back().outputs;
    return last_unplanned_[std::ranges::find(outputs, id) - outputs.begin()];
  }

  const Plan& plan_;
  const Ir& ir_;
  const Schedule& schedule_;
  Workspace& work_;
  std::size_t next_packing_ = 0;
  Tensors last_unplanned_;
};

Plan::Plan(Segment segment, RunOp run_op)
    : ir_(optimize(std::move(segment.ir), {settings::take_threads(), kernels::private_cache_bytes()})),
      schedule_(make_schedule(ir_, settings::take_threads())),
      next_(std::move(segment.next)),
      run_op_(run_op) {}

Plan::~Plan() = default;

std::vector<Tensor> Plan::run(std::span<const Tensor> inputs, std::byte* arena) const {
  const auto workspace = workspaces_.borrow();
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
    if (const auto* tiled = dynamic_cast<const TiledOp*>(node.native.get())) {
      const Ir body = tiled->body_for(tiled->tile_rows());
      for (const Node& inner : body.nodes) plan.steps.push_back("  " + describe(body, inner));
    }
  }
  for (const Node& node : ir_.nodes) {
    for (const FunctionRef& function : functions_in(node.attrs)) function.body->explain(explanation);
  }
}

}  // namespace tfcpp::engine
