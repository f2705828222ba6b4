#include "engine/loops/scan_op.h"

#include "core/thread_state.h"
#include "engine/loops/counted_loop.h"
#include "engine/schedule.h"
#include "engine/step_timer.h"
#include "kernels/cpu.h"
#include "kernels/thread_pool.h"

namespace tfcpp::engine {
namespace {

using kernels::Frame;

/// Which of the body's values have a row for each of `batch` samples, if no sample depends on another.
std::optional<std::vector<bool>> find_batched(const Ir& body, const ScanOp::Layout& layout, std::int64_t batch) {
  std::vector<std::optional<bool>> batched(body.values.size());  // An invariant is whatever its first use needs.
  const auto has_rows = [&](ValueId id) { return body.shape(id).rank() > 0 && body.shape(id)[0] % batch == 0; };
  for (const ValueId input : std::span(body.inputs).subspan(layout.invariants))
    batched[input] = has_rows(input) && body.shape(input)[0] == batch;
  const auto agrees = [&](ValueId id, bool wanted) {
    std::optional<bool>& known = batched[body.storage(id)];
    if (!known) known = wanted;
    return known == wanted && (!wanted || has_rows(id));
  };
  for (const Node& node : body.nodes) {
    const bool per_sample =
        std::ranges::any_of(node.inputs, [&](ValueId id) { return batched[body.storage(id)] == true; });
    const auto split = per_sample ? body.split_rows(node) : std::nullopt;
    if (per_sample && (!split || split->summed)) return std::nullopt;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      if (!agrees(node.inputs[i], per_sample && split->inputs[i] != 0)) return std::nullopt;
    }
    if (!std::ranges::all_of(node.outputs, [&](ValueId id) { return agrees(id, per_sample); })) return std::nullopt;
  }
  if (!std::ranges::all_of(body.outputs, [&](ValueId id) { return agrees(id, true); })) return std::nullopt;
  std::vector<bool> flags;
  flags.reserve(batched.size());
  for (ValueId id = 0; id < std::ssize(batched); ++id)
    flags.push_back(batched[body.storage(id)] == true && has_rows(id));
  for (std::size_t i = 0; i < layout.states; ++i) {
    if (!flags[body.inputs[layout.invariants + i]]) return std::nullopt;
  }
  return flags;
}

/// Runs every step on some of the samples, or on all. Offsets are in its own scratch memory, which starts with the
/// body's arena.
class Lane {
 public:
  /// `body` is `whole` for the lane's samples, which start `fraction` of the way into each value that differs.
  Lane(const Ir& whole, const Ir& body, const ScanOp::Layout& layout, std::pair<std::int64_t, std::int64_t> fraction,
       int threads, kernels::Kernel& kernel)
      : layout_(layout), body_(body), schedule_(make_schedule(body, threads)), scratch_offset_(kernel.scratch_bytes) {
    std::size_t bytes = schedule_.arena_bytes;
    const auto reserve = [&](std::size_t more) { return std::exchange(bytes, bytes + kernels::aligned(more)); };
    const auto part_of = [&](ValueId id) {
      const bool is_cut = body.bytes(id) != whole.bytes(id);
      return Part{whole.bytes(id), is_cut ? whole.bytes(id) / fraction.second * fraction.first : 0, body.bytes(id)};
    };
    std::ranges::transform(body.inputs, std::back_inserter(inputs_), part_of);
    for (const ValueId output : body.outputs) results_.push_back({part_of(output)});

    std::set<int> homeless;
    for (std::size_t index = 0; index < schedule_.steps.size(); ++index) {
      const Step& step = schedule_.steps[index];
      for (const Allocation& allocation : step.allocations) homeless.insert(allocation.slot);
      for (std::size_t i = 0; i < step.kernel.packings.size(); ++i) {
        const kernels::Packing packing = schedule_.lifted(step, step.kernel.packings[i]);
        if (packing.input < layout.invariants && inputs_[packing.input].bytes == inputs_[packing.input].stride) {
          lifted_.emplace_back(step.first_packing + i, kernel.packings.size());
          kernel.packings.push_back(packing);
        } else {
          repackings_.push_back({index, i, reserve(packing.bytes)});
        }
      }
    }
    // A result is computed straight into a target if it can be, and a state that is also that result stays there.
    std::set<int> in_targets;
    for (std::size_t i = results_.size(); i-- > 0;) {
      Result& result = results_[i];
      const int slot = schedule_.outputs[i].slot;
      if (i >= layout.states) {
        const ScanOp::Rows& rows = layout.targets[i - layout.states];
        result.is_home = is_permutation(rows, layout.steps) && homeless.erase(slot) > 0;
        if (result.is_home) in_targets.insert(slot);
      } else {
        result.is_home = homeless.erase(slot) > 0;
        result.stays = in_targets.contains(slot);
        result.spares = {reserve(result.part.bytes), reserve(result.part.bytes)};
      }
    }
    for (std::size_t i = layout.states; i < results_.size(); ++i) {
      if (homeless.erase(schedule_.outputs[i].slot) > 0)
        temporaries_.emplace_back(schedule_.outputs[i].slot, reserve(results_[i].part.bytes));
    }
    kernel.scratch_bytes += bytes;
  }

  void run(const Frame& frame) const {
    std::byte* const scratch = frame.scratch + scratch_offset_;
    const auto input = [&](std::size_t i) {
      return const_cast<std::byte*>(frame.in<std::byte>(i)) + inputs_[i].offset;
    };
    SmallVector<std::byte*, 64> slots(schedule_.slot_count, nullptr);
    slots[kArenaSlot] = scratch;
    const std::size_t first_source = layout_.invariants + layout_.states;
    for (std::size_t i = 0; i < first_source; ++i) slots[schedule_.input_slots[i]] = input(i);
    for (const auto& [slot, buffer] : schedule_.constants) slots[slot] = static_cast<std::byte*>(buffer.data());
    for (const auto& [slot, offset] : temporaries_) slots[slot] = scratch + offset;

    SmallVector<const std::byte*, 8> packed(schedule_.packing_count, nullptr);
    for (const auto& [own, outer] : lifted_) packed[own] = frame.packed[outer];
    for (const auto& [step, packing, offset] : repackings_)
      packed[schedule_.steps[step].first_packing + packing] = scratch + offset;

    const std::function<void()>* check_interrupt = thread_state().check_interrupt;
    SmallVector<std::byte*, 16> places(results_.size(), nullptr);
    for (std::int64_t step = 0; step < layout_.steps; ++step) {
      if (check_interrupt != nullptr) (*check_interrupt)();
      for (std::size_t i = first_source; i < inputs_.size(); ++i)
        slots[schedule_.input_slots[i]] = input(i) + layout_.sources[i - first_source][step] * inputs_[i].stride;
      for (std::size_t i = 0; i < results_.size(); ++i) {
        const Result& result = results_[i];
        places[i] = i < layout_.states ? scratch + result.spares[step % 2]
                                       : frame.out<std::byte>(i) + result.part.offset +
                                             layout_.targets[i - layout_.states][step] * result.part.stride;
        if (result.is_home) slots[schedule_.outputs[i].slot] = places[i];
      }
      run_body(slots.data(), packed.data());
      for (std::size_t i = 0; i < results_.size(); ++i) {
        std::byte* made = slots[schedule_.outputs[i].slot] + schedule_.outputs[i].offset;
        if (results_[i].stays) places[i] = made;
        if (made != places[i]) std::copy_n(made, results_[i].part.bytes, places[i]);
      }
      for (std::size_t i = 0; i < layout_.states; ++i) slots[schedule_.input_slots[layout_.invariants + i]] = places[i];
    }
    for (std::size_t i = 0; i < layout_.states; ++i)
      std::copy_n(places[i], results_[i].part.bytes, frame.out<std::byte>(i) + results_[i].part.offset);
  }

 private:
  /// The lane's share of a value, or of each row of a sequence.
  struct Part {
    std::size_t stride;
    std::size_t offset;
    std::size_t bytes;
  };
  struct Result {
    Part part;
    bool is_home = false;                 // Whether the body writes it in its place.
    bool stays = false;                   // Whether the next step reads it from a target.
    std::array<std::size_t, 2> spares{};  // A state alternates between these.
  };
  /// A packing of something that changes from step to step.
  struct Repacking {
    std::size_t step;
    std::size_t packing;
    std::size_t offset;
  };

  void run_body(std::byte* const* slots, const std::byte* const* packed) const {
    auto repacking = repackings_.begin();
    for_each_step(body_, [&](std::size_t i) {
      const Step& step = schedule_.steps[i];
      for (; repacking != repackings_.end() && repacking->step == i; ++repacking) {
        const kernels::Packing& packing = step.kernel.packings[repacking->packing];
        const Place& place = step.inputs[packing.input];
        packing.pack(slots[place.slot] + place.offset, slots[kArenaSlot] + repacking->offset);
      }
      step.run_kernel(slots, packed);
    });
  }

  ScanOp::Layout layout_;
  Ir body_;
  Schedule schedule_;
  std::size_t scratch_offset_;
  std::vector<Part> inputs_;
  std::vector<Result> results_;
  std::vector<std::pair<int, std::size_t>> temporaries_;     // Slots of results that are copied, with their offsets.
  std::vector<std::pair<std::size_t, std::size_t>> lifted_;  // A packing's number in the body and in the kernel.
  std::vector<Repacking> repackings_;
};

/// How many threads should each take samples of their own through all steps, and so never wait for one another.
int count_lanes(const Ir& body, const ScanOp::Layout& layout, std::int64_t batch, int threads) {
  // With fewer samples a step is bound by reading large weights, of which threads had better each read a part.
  constexpr std::int64_t kRowsForLargeWeights = 12;
  std::size_t weights = 0;
  for (const ValueId invariant : std::span(body.inputs).first(layout.invariants)) weights += body.bytes(invariant);
  const std::int64_t most = weights > kernels::private_cache_bytes() ? batch / kRowsForLargeWeights : batch;
  const auto work = static_cast<std::int64_t>((body.bytes(body.outputs[0]) + weights / 16) * layout.steps);
  return static_cast<int>(std::clamp<std::int64_t>(most, 1, kernels::threads_for(work, threads)));
}

}  // namespace

kernels::Kernel ScanOp::build(const OpView& /*view*/, const Specs& /*outputs*/, int threads) const {
  const std::int64_t batch =
      body_.outputs.empty() || body_.shape(body_.outputs[0]).rank() == 0 ? 1 : body_.shape(body_.outputs[0])[0];
  const int count = batch > 1 ? count_lanes(body_, layout_, batch, threads) : 1;
  const auto batched = count > 1 ? find_batched(body_, layout_, batch) : std::nullopt;

  kernels::Kernel kernel;
  std::vector<Lane> lanes;
  if (!batched) lanes.emplace_back(body_, body_, layout_, std::pair(0, 1), threads, kernel);
  for (int lane = 0; batched && lane < count; ++lane) {
    const std::int64_t first = batch * lane / count;
    const Ir part = with_rows(body_, *batched, batch, batch * (lane + 1) / count - first);
    lanes.emplace_back(body_, part, layout_, std::pair(first, batch), 1, kernel);
  }
  kernel.run = [lanes = std::move(lanes)](const Frame& frame) {
    kernels::parallel_for(static_cast<int>(lanes.size()), [&](int lane) { lanes[lane].run(frame); });
  };
  return kernel;
}

}  // namespace tfcpp::engine
