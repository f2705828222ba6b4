#include "engine/schedule.h"

#include "engine/arena_layout.h"

namespace tfcpp::engine {
namespace {

constexpr std::size_t kForever = SIZE_MAX;

/// What is known of a value that owns its memory.
struct Storage {
  std::optional<Place> place;
  std::size_t last_use = 0;
  bool needs_buffer = false;
  int stored_to = kNone;   // The variable that takes it, with nothing that may fail in between.
  int initial_of = kNone;  // The variable whose first value it is.
};

class Scheduler {
 public:
  Scheduler(const Ir& ir, int threads) : ir_(ir), threads_(threads), storages_(ir.values.size()) {}

  Schedule schedule() {
    find_uses();
    for (const ValueId input : ir_.inputs) result_.input_slots.push_back(give_slot(input));
    for (const VariableUse& variable : ir_.variables) {
      storages_[variable.initial].initial_of = static_cast<int>(result_.variable_slots.size());
      result_.variable_slots.push_back(give_slot(variable.initial));
    }
    for (const Node& node : ir_.prologue) {
      Step& step = result_.prologue.emplace_back();
      for (const ValueId input : node.inputs) step.inputs.push_back(place_of(input));
      for (const ValueId output : node.outputs) {
        step.outputs.push_back({give_slot(output), 0});
        storage(output).last_use = kForever;
      }
    }
    result_.steps.reserve(ir_.nodes.size());
    for (std::size_t i = 0; i < ir_.nodes.size(); ++i) result_.steps.push_back(make_step(i));
    for (const ValueId output : ir_.outputs) result_.outputs.push_back(place_of(output));
    result_.arena_bytes = arena_.finish();
    // Until now, a place in the arena had its block's number for an offset.
    for (Step& step : result_.steps) {
      step.scratch_offset = arena_.offset(step.scratch_offset);
      for (auto* places : {&step.inputs, &step.outputs}) {
        for (Place& place : *places) place.offset = place.slot == kArenaSlot ? arena_.offset(place.offset) : 0;
      }
    }
    find_packed_only();
    return std::move(result_);
  }

 private:
  Storage& storage(ValueId id) { return storages_[ir_.storage(id)]; }

  void find_uses() {
    std::vector<std::size_t> failures_before(ir_.values.size());
    std::size_t failures = 0;
    for (std::size_t i = 0; i < ir_.nodes.size(); ++i) {
      const Node& node = ir_.nodes[i];
      failures += node.may_fail() ? 1 : 0;
      for (const ValueId input : node.inputs) {
        storage(input).last_use = i;
        storage(input).needs_buffer |= node.kind != Node::Kind::native;
        if (node.kind == Node::Kind::store && failures_before[ir_.storage(input)] == failures)
          storage(input).stored_to = node.variable;
      }
      for (const ValueId output : node.outputs) {
        storage(output).last_use = i;
        failures_before[output] = failures;
      }
    }
    for (const ValueId output : ir_.outputs) {
      storage(output).last_use = kForever;
      storage(output).needs_buffer = true;
    }
  }

  void find_packed_only() {
    std::vector<int> uses(result_.slot_count);
    std::vector<int> packed(result_.slot_count, kNone);
    for (const Place& place : result_.outputs) ++uses[place.slot];
    for (const auto* steps : {&result_.prologue, &result_.steps}) {
      for (const Step& step : *steps) {
        for (const Place& place : step.inputs) ++uses[place.slot];
        if (const auto& packings = step.kernel.packings; packings.size() == 1 && packings[0].unpack)
          packed[step.inputs[packings[0].input].slot] = static_cast<int>(&step - steps->data());
      }
    }
    for (std::size_t i = 0; i < ir_.variables.size(); ++i) {
      const int slot = result_.variable_slots[i];
      result_.packing_steps.push_back(uses[slot] == 1 && !ir_.variables[i].written ? packed[slot] : kNone);
    }
  }

  int give_slot(ValueId id) { return storage(id).place.emplace(result_.slot_count++, 0).slot; }

  Place place_of(ValueId id) {
    if (!storage(id).place)
      result_.constants.emplace_back(give_slot(id), ir_.values[ir_.storage(id)].constant.buffer());
    return storage(id).place.value();
  }

  Step make_step(std::size_t index) {
    const Node& node = ir_.nodes[index];
    Step step;
    for (const ValueId input : node.inputs) step.inputs.push_back(place_of(input));
    if (node.kind == Node::Kind::native) {
      step.kernel =
          node.native->build({*node.op, node.attrs, ir_.views(node.inputs)}, ir_.specs(node.outputs), threads_);
      step.first_packing = std::exchange(result_.packing_count, result_.packing_count + step.kernel.packings.size());
    }
    for (std::size_t i = 0; i < node.outputs.size(); ++i) step.outputs.push_back(place_output(index, i, step));
    step.scratch_offset = arena_.allocate(step.kernel.scratch_bytes);
    arena_.free(step.scratch_offset);

    for (const auto* values : {&node.inputs, &node.outputs}) {
      for (const ValueId id : *values) release_if_done(id, index, step);
    }
    return step;
  }

  Place place_output(std::size_t index, std::size_t output, Step& step) {
    const Node& node = ir_.nodes[index];
    const ValueId id = node.outputs[output];
    Storage& own = storage(id);
    if (node.kind != Node::Kind::native) return {give_slot(id), 0};

    Storage* dying = nullptr;
    for (const kernels::Overwrite& overwrite : step.kernel.overwrites) {
      Storage& input = storage(node.inputs[overwrite.input]);
      // An input that is also read through a view is not read in step with the output.
      const auto reads = std::ranges::count_if(node.inputs, [&](ValueId other) { return &storage(other) == &input; });
      if (overwrite.output != output || input.last_use != index || reads > 1) continue;
      const bool suits = own.needs_buffer ? input.initial_of != kNone && input.initial_of == own.stored_to
                                          : input.place.value().slot == kArenaSlot;
      if (suits) dying = &input;
    }
    if (own.needs_buffer) {
      step.allocations.push_back(
          {give_slot(id), ir_.bytes(id), dying != nullptr ? std::exchange(dying->initial_of, kNone) : kNone});
    } else if (dying != nullptr) {
      own.place = dying->place;
      dying->last_use = kForever;  // Its memory is no longer its own to free.
    } else {
      own.place = {kArenaSlot, arena_.allocate(ir_.bytes(id))};
    }
    return own.place.value();
  }

  void release_if_done(ValueId id, std::size_t index, Step& step) {
    Storage& done = storage(id);
    if (done.last_use != index || ir_.values[ir_.storage(id)].constant.defined()) return;
    done.last_use = kForever;
    const Place place = done.place.value();
    if (place.slot == kArenaSlot)
      arena_.free(place.offset);
    else
      step.released_slots.push_back(place.slot);
  }

  const Ir& ir_;
  int threads_;
  std::vector<Storage> storages_;
  ArenaLayout arena_;
  Schedule result_;
};

}  // namespace

void Step::run_kernel(std::byte* const* slots, const std::byte* const* packed) const {
  // Not a SmallVector, whose clearing is a good part of a small step.
  std::array<void*, 32> few;
  std::vector<void*> many(inputs.size() + outputs.size() > few.size() ? inputs.size() + outputs.size() : 0);
  void** const addresses = many.empty() ? few.data() : many.data();
  const auto address = [&](const Place& place) { return slots[place.slot] + place.offset; };
  void** const out = std::ranges::transform(inputs, addresses, address).out;
  std::ranges::transform(outputs, out, address);
  kernel.run({addresses, out, slots[kArenaSlot] + scratch_offset, packed + first_packing});
}

kernels::Packing Schedule::lifted(const Step& step, const kernels::Packing& packing) const {
  const std::size_t input = std::ranges::find(input_slots, step.inputs[packing.input].slot) - input_slots.begin();
  return {input, packing.bytes, packing.layout, packing.pack};  // Other steps may read the input itself.
}

Schedule make_schedule(const Ir& ir, int threads) { return Scheduler(ir, threads).schedule(); }

}  // namespace tfcpp::engine
