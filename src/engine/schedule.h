#pragma once

#include "engine/ir.h"

namespace tfcpp::engine {

/// A slot is a block of memory that a run supplies: the arena, an input, a constant, a variable's value or a result.
inline constexpr int kArenaSlot = 0;

/// Where a value is during a run.
struct Place {
  int slot = kArenaSlot;
  std::size_t offset = 0;
};

/// An output that needs a buffer of its own, because it outlives the run or is shown to libtensorflow.
struct Allocation {
  int slot;
  std::size_t bytes;
  /// The variable whose present buffer it may take over, if nobody else holds that.
  int replaces = kNone;
};

/// One node of the IR, with its kernel and its memory.
struct Step {
  kernels::Kernel kernel;
  std::vector<Place> inputs;
  std::vector<Place> outputs;
  std::size_t scratch_offset = 0;  // In the arena.
  std::size_t first_packing = 0;   // Among all of the schedule's.
  std::vector<Allocation> allocations;
  std::vector<int> released_slots;

  void run_kernel(std::byte* const* slots, const std::byte* const* packed) const;
};

/// How to run an IR: one step for each of its nodes.
struct Schedule {
  std::vector<Step> steps;
  std::vector<int> input_slots;
  std::vector<int> variable_slots;
  /// For each variable that is needed only in one packed form, the step that packs it. Otherwise `kNone`.
  std::vector<int> packing_steps;
  std::vector<Step> prologue;                     // With no kernels.
  std::vector<std::pair<int, Buffer>> constants;  // With their slots.
  std::vector<Place> outputs;
  int slot_count = 1;
  std::size_t arena_bytes = 0;
  std::size_t packing_count = 0;

  /// A step's packing as one of the whole schedule. Its input is past the last if it packs something else.
  kernels::Packing lifted(const Step& step, const kernels::Packing& packing) const;
};

/// Builds the kernels, and lays the intermediate values out in one arena by their lifetimes.
Schedule make_schedule(const Ir& ir, int threads);

}  // namespace tfcpp::engine
