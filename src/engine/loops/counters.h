#pragma once

#include <map>

#include "engine/ir.h"

namespace tfcpp::engine {

/// A loop variable that changes.
struct Carried {
  ValueId initial;
  ValueId current;  // What the body sees.
  ValueId next;
};

struct LoopStep {
  std::span<const Node> nodes;
  std::span<const Carried> carried;
  /// The values that each step pops from a constant stack, with that stack.
  const std::map<ValueId, Tensor>& stacks;
};

/// The part of a loop that decides when it ends and which list items it touches, run to its end.
struct Counters {
  std::int64_t steps = 0;
  /// For each index that was asked for and each counter, its value in every step.
  std::map<ValueId, std::vector<std::int64_t>> history{};
  /// Each counter's value after the loop, by `Carried::current`.
  std::map<ValueId, Tensor> last{};
};

/// Nothing if `verdict` or one of `indices` depends on more than constants and scalar integers that start as constants,
/// or if the loop is very long.
std::optional<Counters> run_counters(const Ir& ir, const LoopStep& step, ValueId verdict,
                                     std::span<const ValueId> indices);

}  // namespace tfcpp::engine
