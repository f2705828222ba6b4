#pragma once

#include <set>

#include "engine/loops/counters.h"
#include "engine/loops/scan_op.h"

namespace tfcpp::engine {

/// A tensor of which each step reads or writes one row.
struct Sequence {
  ValueId all;
  ValueId row;
  ScanOp::Rows rows;
};

/// A loop on plain tensors, whose step is still made of the outer IR's values.
struct CountedLoop {
  struct State : Carried {
    ValueId result;
  };

  std::int64_t steps = 0;
  std::vector<State> states;
  std::vector<Sequence> sources;
  std::vector<Sequence> targets;
  std::vector<Node> inside;
  std::vector<Node> after;
  std::set<ValueId> varying;  // What differs from step to step.

  bool varies(const Ir& ir, ValueId id) const { return varying.contains(ir.storage(id)); }
  /// Has the loop keep `row` of each step in a new tensor of `length` rows, and returns that.
  ValueId add_target(Ir& ir, ValueId row, std::int64_t length, const ScanOp::Rows& rows);
};

/// 0, 1, 2 and so on.
ScanOp::Rows in_turn(std::int64_t steps);
/// Whether the steps take each of `length` rows just once.
bool is_permutation(const ScanOp::Rows& rows, std::int64_t length);

/// Multiplies all rows of a source by the weights at once, before the loop, as for the input of a recurrent layer.
void hoist_products(Ir& ir, CountedLoop& loop);

/// Moves behind the loop what no later step needs: sums over all steps, such as a weight's gradient, and products of
/// which only the stack is wanted.
void sink_products(Ir& ir, CountedLoop& loop);

/// Adds the loop as a node like `original`, and then those that come after it.
void add_scan(Ir& ir, CountedLoop loop, const Node& original);

}  // namespace tfcpp::engine
