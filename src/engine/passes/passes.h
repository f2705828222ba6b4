#pragma once

#include "engine/ir.h"

namespace tfcpp::engine {

/// What a pass may assume of the machine.
struct Target {
  int threads;
  std::size_t cache_bytes;  // Of one core.
};

/// Replaces variable ops by plain values and stores. A store comes as late as it can without passing an op that may
/// fail, so that the updates before it can be fused.
Ir make_state_explicit(Ir ir);

/// Removes the nodes whose results nothing uses. Those that may fail stay.
Ir remove_dead_nodes(Ir ir);

/// Merges connected elementwise ops of one shape into single passes over their inputs.
Ir fuse_elementwise(Ir ir);

/// Where tensors outgrow a core's cache, runs whole stretches of code on a few rows at a time, each thread on rows of
/// its own. In a training step that is the forward and the backward pass together.
Ir tile_rows(Ir ir, const Target& target);

/// All of the above, in order. With `TFCPP_PRINT_IR` set, it prints the IR after each.
Ir optimize(Ir ir, const Target& target);

}  // namespace tfcpp::engine
