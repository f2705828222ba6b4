#include <iostream>

#include "core/settings.h"
#include "engine/loops/scan_op.h"
#include "engine/passes/passes.h"

namespace tfcpp::engine {
namespace {

Ir checked(const char* pass, Ir ir) {
  verify(ir);
  if (!settings::environment("TFCPP_PRINT_IR").empty()) std::cerr << "After " << pass << ":\n" << ir << '\n';
  return ir;
}

Ir fuse_patterns(Ir ir) {
  // A loop's body has no variables and no prologue.
  for (Node& node : ir.nodes) {
    if (const auto* scan = dynamic_cast<const ScanOp*>(node.native.get()))
      node.native = scan->with_body(checked("fuse_elementwise", fuse_elementwise(fuse_patterns(scan->body()))));
  }
  ir = checked("fuse_attention", fuse_attention(std::move(ir)));
  ir = checked("fuse_normalization", fuse_normalization(std::move(ir)));
  ir = checked("fuse_activations", fuse_activations(std::move(ir)));
  ir = checked("fuse_unpooling", fuse_unpooling(std::move(ir)));
  ir = checked("fold_padding", fold_padding(std::move(ir)));
  ir = checked("remove_dead_nodes", remove_dead_nodes(std::move(ir)));
  ir = checked("hoist_strides", hoist_strides(std::move(ir)));
  return checked("attach_epilogues", attach_epilogues(std::move(ir)));
}

}  // namespace

Ir optimize(Ir ir, const Target& target) {
  ir = checked("specialize", std::move(ir));
  ir = checked("make_state_explicit", make_state_explicit(std::move(ir)));
  ir = checked("remove_dead_nodes", remove_dead_nodes(std::move(ir)));
  ir = checked("hoist_weights", hoist_weights(std::move(ir)));
  // Again, for the products of scales and biases that an epilogue needs.
  ir = checked("hoist_weights", hoist_weights(fuse_patterns(std::move(ir))));
  ir = checked("compact_segment_sums", compact_segment_sums(std::move(ir), target));
  ir = checked("fuse_elementwise", fuse_elementwise(std::move(ir)));
  ir = checked("tile_rows", tile_rows(std::move(ir), target));
  return checked("start_early", start_early(std::move(ir)));
}

}  // namespace tfcpp::engine
