#include "engine/scan_op.h"

#include <cstring>

#include "core/thread_state.h"
#include "engine/schedule.h"

namespace tfcpp::engine {
namespace {

using kernels::Frame;

/// The scratch memory starts with the body's arena. All offsets here are in it.
struct ScanKernel {
  /// A packing of something that changes from step to step.
  struct Repacking {
    std::size_t step;
    std::size_t packing;
    std::size_t offset;
  };

  ScanOp::Layout layout;
  Schedule schedule;
  std::vector<std::size_t> source_bytes{};                  // Of one row.
  std::vector<std::size_t> result_bytes{};                  // For each of the body's outputs.
  std::vector<std::size_t> spare_states{};                  // States alternate between these and the outputs.
  std::vector<std::pair<int, std::size_t>> result_slots{};  // With their offsets.
  std::vector<std::size_t> lifted_packings{};               // The body's number for each of the kernel's own.
  std::vector<Repacking> repackings{};

  void run_body(std::byte* const* slots, const std::byte* const* packed) const {
    auto repacking = repackings.begin();
    for (std::size_t i = 0; i < schedule.steps.size(); ++i) {
      const Step& step = schedule.steps[i];
      for (; repacking != repackings.end() && repacking->step == i; ++repacking) {
        const kernels::Packing& packing = step.kernel.packings[repacking->packing];
        const Place& place = step.inputs[packing.input];
        packing.pack(slots[place.slot] + place.offset, slots[kArenaSlot] + repacking->offset);
      }
      step.run_kernel(slots, packed);
    }
  }

  void operator()(const Frame& frame) const {
    const auto input = [&](std::size_t i) { return const_cast<std::byte*>(frame.in<std::byte>(i)); };
    SmallVector<std::byte*, 64> slots(schedule.slot_count, nullptr);
    slots[kArenaSlot] = frame.scratch;
    const std::size_t first_source = layout.invariants + layout.states;
    for (std::size_t i = 0; i < first_source; ++i) slots[schedule.input_slots[i]] = input(i);
    for (const auto& [slot, buffer] : schedule.constants) slots[slot] = static_cast<std::byte*>(buffer.data());
    for (const auto& [slot, offset] : result_slots) slots[slot] = frame.scratch + offset;

    SmallVector<const std::byte*, 8> packed(schedule.packing_count, nullptr);
    for (std::size_t i = 0; i < lifted_packings.size(); ++i) packed[lifted_packings[i]] = frame.packed[i];
    for (const auto& [step, packing, offset] : repackings)
      packed[schedule.steps[step].first_packing + packing] = frame.scratch + offset;

    const std::function<void()>* check_interrupt = thread_state().check_interrupt;
    for (std::int64_t step = 0; step < layout.steps; ++step) {
      if (check_interrupt != nullptr) (*check_interrupt)();
      for (std::size_t i = 0; i < layout.sources.size(); ++i)
        slots[schedule.input_slots[first_source + i]] =
            input(first_source + i) + layout.sources[i][step] * source_bytes[i];
      run_body(slots.data(), packed.data());

      const auto destination = [&](std::size_t i) {
        if (i >= layout.states)
          return frame.out<std::byte>(i) + layout.targets[i - layout.states][step] * result_bytes[i];
        return (layout.steps - step) % 2 == 1 ? frame.out<std::byte>(i) : frame.scratch + spare_states[i];
      };
      for (std::size_t i = 0; i < result_bytes.size(); ++i)
        std::memcpy(destination(i), slots[schedule.outputs[i].slot] + schedule.outputs[i].offset, result_bytes[i]);
      for (std::size_t i = 0; i < layout.states; ++i)
        slots[schedule.input_slots[layout.invariants + i]] = destination(i);
    }
  }
};

}  // namespace

kernels::Kernel ScanOp::build(const OpView& /*view*/, const Specs& /*outputs*/, int threads) const {
  ScanKernel scan{layout_, make_schedule(body_, threads)};
  kernels::Kernel kernel{.scratch_bytes = scan.schedule.arena_bytes};
  const auto reserve = [&](std::size_t bytes) {
    return std::exchange(kernel.scratch_bytes, kernel.scratch_bytes + kernels::aligned(bytes));
  };
  for (const ValueId source : std::span(body_.inputs).last(layout_.sources.size()))
    scan.source_bytes.push_back(body_.bytes(source));
  for (const ValueId result : body_.outputs) scan.result_bytes.push_back(body_.bytes(result));
  for (std::size_t i = 0; i < layout_.states; ++i) scan.spare_states.push_back(reserve(scan.result_bytes[i]));

  for (std::size_t index = 0; index < scan.schedule.steps.size(); ++index) {
    const Step& step = scan.schedule.steps[index];
    for (const Allocation& allocation : step.allocations)
      scan.result_slots.emplace_back(allocation.slot, reserve(allocation.bytes));
    for (std::size_t i = 0; i < step.kernel.packings.size(); ++i) {
      const kernels::Packing packing = scan.schedule.lifted(step, step.kernel.packings[i]);
      if (packing.input < layout_.invariants) {
        kernel.packings.push_back(packing);
        scan.lifted_packings.push_back(step.first_packing + i);
      } else {
        scan.repackings.push_back({index, i, reserve(packing.bytes)});
      }
    }
  }
  kernel.run = std::move(scan);
  return kernel;
}

}  // namespace tfcpp::engine
