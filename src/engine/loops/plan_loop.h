#pragma once

#include "engine/ir.h"

namespace tfcpp::engine {

/// Adds a While as one `ScanOp`, and returns its outputs. That takes a body of native ops that keeps its shapes and
/// writes no variable, and counters that start from constants. Otherwise it returns nothing and leaves `ir` as it was.
std::optional<std::vector<ValueId>> plan_loop(Ir& ir, const Node& loop, const Program& condition, const Program& body,
                                              RunOp run_op);

}  // namespace tfcpp::engine
