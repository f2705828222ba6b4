#include "engine/plan.h"

#include "core/cache_key.h"
#include "core/function_body.h"
#include "core/settings.h"
#include "core/variable_storage.h"
#include "engine/derived.h"
#include "engine/passes/passes.h"
#include "engine/step_timer.h"
#include "kernels/cpu.h"

namespace tfcpp::engine {
namespace {

// Versions that no variable has.
constexpr std::uint64_t kUnknownVersion = 0;
constexpr std::uint64_t kConstantVersion = UINT64_MAX;

/// One input of one kernel, in that kernel's layout.
struct Packed {
  std::uint64_t version = kUnknownVersion;  // Of the input.
  std::shared_ptr<const Derived> shared;    // For weights.
  Buffer own;                               // For anything else.
};

}  // namespace

/// What one run at a time needs, kept for the next.
struct Plan::Workspace {
  // These three have an entry for each slot.
  std::vector<Buffer> buffers;
  std::vector<std::byte*> addresses;
  std::vector<std::uint64_t> versions;

  std::vector<int> filled;  // The slots to empty after a run.
  std::vector<Packed> packed;
  std::vector<const std::byte*> packed_addresses;
  std::vector<std::shared_ptr<const Derived>> prologue_results;
  bool prologue_is_current = false;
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
    if (!work_.prologue_is_current) run_prologue();
    StepTimer* const timer = StepTimer::current();
    for (std::size_t i = 0; i < ir_.nodes.size(); ++i) {
      const auto run = [&] { run_step(ir_.nodes[i], schedule_.steps[i]); };
      if (timer == nullptr)
        run();
      else
        timer->time(ir_, ir_.nodes[i], run);
    }

    std::vector<Tensor> outputs;
    outputs.reserve(ir_.outputs.size());
    for (std::size_t i = 0; i < ir_.outputs.size(); ++i)
      outputs.push_back(tensor_at(ir_.outputs[i], schedule_.outputs[i]));
    return outputs;
  }

 private:
  void prepare_workspace() {
    work_.packed.resize(schedule_.packing_count);
    work_.packed_addresses.resize(schedule_.packing_count);
    work_.prologue_results.resize(ir_.prologue.size());
    work_.addresses.resize(schedule_.slot_count);
    work_.versions.resize(schedule_.slot_count);
    work_.buffers.resize(schedule_.slot_count);
    for (const auto& [slot, buffer] : schedule_.constants) keep(slot, buffer, kConstantVersion);
  }

  /// Fills a slot that stays filled from run to run.
  void keep(int slot, Buffer buffer, std::uint64_t version) {
    work_.addresses[slot] = static_cast<std::byte*>(buffer.data());
    work_.versions[slot] = version;
    work_.buffers[slot] = std::move(buffer);
  }

  void fill(int slot, Buffer buffer, std::uint64_t version = kUnknownVersion) {
    keep(slot, std::move(buffer), version);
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
      const int slot = schedule_.variable_slots[i];
      if (!ir_.variables[i].written && work_.versions[slot] != variable.version()) work_.prologue_is_current = false;
      if (ir_.variables[i].read) fill(slot, variable.buffer(), variable.version());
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

  /// Appends what tells the weights in `slot` from all others that are in use.
  void append_identity(std::string& key, int slot) const {
    append_key(key, work_.versions[slot]);
    if (work_.versions[slot] == kConstantVersion) append_key(key, work_.addresses[slot]);
  }

  void run_prologue() {
    for (std::size_t i = 0; i < ir_.prologue.size(); ++i) {
      const Node& node = ir_.prologue[i];
      const Step& step = schedule_.prologue[i];
      std::string key = node.label;
      append_key(key, node.attrs);
      for (std::size_t input = 0; input < node.inputs.size(); ++input) {
        append_key(key, ir_.values[node.inputs[input]].spec);
        append_identity(key, step.inputs[input].slot);
      }
      work_.prologue_results[i] = derive(key, [&] {
        std::vector<Buffer> buffers;
        for (const Tensor& result : run_op(node, step)) buffers.push_back(result.buffer());
        return buffers;
      });
      const auto& [buffers, first_version] = *work_.prologue_results[i];
      for (std::size_t n = 0; n < buffers.size(); ++n) keep(step.outputs[n].slot, buffers[n], first_version + n);
    }
    work_.prologue_is_current = true;
  }

  void run_step(const Node& node, const Step& step) {
    if (node.kind == Node::Kind::native) {
      for (const Allocation& allocation : step.allocations) fill(allocation.slot, buffer_for(allocation));
      for (std::size_t i = 0; i < step.kernel.packings.size(); ++i) refresh_packing(node, step, i);
      step.run_kernel(work_.addresses.data(), work_.packed_addresses.data());
    } else if (node.kind == Node::Kind::store) {
      work_.variables[node.variable]->replace(work_.buffers[step.inputs[0].slot]);
    } else {
      run_unplanned(node, step);
    }
    for (const int slot : step.released_slots) work_.buffers[slot] = {};
  }

  void refresh_packing(const Node& node, const Step& step, std::size_t index) {
    const kernels::Packing& packing = step.kernel.packings[index];
    const Place& place = step.inputs[packing.input];
    Packed& packed = work_.packed[step.first_packing + index];
    const std::uint64_t version = work_.versions[place.slot];
    if (version != kUnknownVersion && version == packed.version) return;

    packed.version = kUnknownVersion;  // In case packing fails.
    const auto pack_into = [&](const Buffer& buffer) {
      packing.pack(work_.addresses[place.slot] + place.offset, static_cast<std::byte*>(buffer.data()));
      return buffer;
    };
    Buffer buffer;
    if (ir_.is_steady(node.inputs[packing.input]) && !packing.layout.empty()) {
      std::string key = packing.layout;
      append_identity(key, place.slot);
      packed.shared = nullptr;
      packed.shared = derive(key, [&] { return std::vector{pack_into(Buffer::allocate(packing.bytes))}; });
      buffer = packed.shared->buffers[0];
    } else {
      if (packed.own.data() == nullptr) packed.own = Buffer::allocate(packing.bytes);
      buffer = pack_into(packed.own);
    }
    work_.packed_addresses[step.first_packing + index] = static_cast<const std::byte*>(buffer.data());
    packed.version = version;
  }

  Tensors run_op(const Node& node, const Step& step) const {
    Tensors inputs;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) inputs.push_back(tensor_at(node.inputs[i], step.inputs[i]));
    return plan_.run_op_(*node.op, inputs, node.attrs, node.device);
  }

  void run_unplanned(const Node& node, const Step& step) {
    last_unplanned_ = run_op(node, step);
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
