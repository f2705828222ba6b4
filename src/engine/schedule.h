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
  std::vector<Step> prologue;                     // With no kernels.
  std::vector<std::pair<int, Buffer>> constants;  // With their slots.
  std::vector<Place> outputs;
  int slot_count = 1;
  std::size_t arena_bytes = 0;
  std::size_t packing_count = 0;

  /// The position of the input that is at `place`, or the number of inputs if it is something else.
  std::size_t input_at(const Place& place) const {
    return std::ranges::find(input_slots, place.slot) - input_slots.begin();
  }
};

/// Builds the kernels, and lays the intermediate values out in one arena by their lifetimes.
Schedule make_schedule(const Ir& ir, int threads);

}  // namespace tfcpp::engine
