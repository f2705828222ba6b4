#pragma once

#include "core/op_view.h"

namespace tfcpp::runtime {

/// Throws for the calls that libtensorflow would answer by aborting the process.
void check_safe_to_execute(const OpView& view);

/// The part of that which holds for a node of a graph too, as far as its inputs are known.
void check_preconditions(const OpView& view);

}  // namespace tfcpp::runtime
