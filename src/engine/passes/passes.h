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

/// Moves arithmetic on weights alone to the prologue: that on small tensors, such as a batch norm's factors, and that
/// which prepares the weights of a product.
Ir hoist_weights(Ir ir);

/// Replaces a product, a softmax over its rows and a second product by one kernel that never holds all of the scores.
Ir fuse_attention(Ir ir);

/// Replaces the arithmetic of a layer normalisation by one kernel.
Ir fuse_normalization(Ir ir);

/// Replaces the arithmetic of SiLU and GELU by one loop each, unless a gradient needs what is in between.
Ir fuse_activations(Ir ir);

/// Takes the gradient of a max pool through the ReLU before it in one kernel. If only a convolution's gradients read
/// it, they skip its zeros.
Ir fuse_unpooling(Ir ir);

/// Folds zero padding into the convolution that reads it.
Ir fold_padding(Ir ir);

/// Where only strided 1 by 1 convolutions read a tensor, computes just the pixels that they read.
Ir hoist_strides(Ir ir);

/// Attaches the scales, biases, residual and clamp that follow a product or a convolution to its kernel.
Ir attach_epilogues(Ir ir);

/// Where elementwise ops alone read a large segment sum that is mostly zeros, as an embedding's gradient is, has them
/// look its few rows up. The passes before it would take the lookup for a broadcast.
Ir compact_segment_sums(Ir ir, const Target& target);

/// Merges connected elementwise ops of one shape into single passes over their inputs.
Ir fuse_elementwise(Ir ir);

/// Where tensors outgrow a core's cache, runs whole stretches of code on a few rows at a time, each thread on rows of
/// its own. In a training step that is the forward and the backward pass together.
Ir tile_rows(Ir ir, const Target& target);

/// Moves each asynchronous op up to just after its inputs, so that it overlaps what follows. They keep their order.
Ir start_early(Ir ir);

/// All of the above, in order. With `TFCPP_PRINT_IR` set, it prints the IR after each.
Ir optimize(Ir ir, const Target& target);

}  // namespace tfcpp::engine
