#include "engine/loops/scan_op.h"
#include "engine/passes/passes.h"

namespace tfcpp::engine {

Ir remove_dead_nodes(Ir ir) {
  std::vector<bool> used(ir.values.size());
  for (const ValueId output : ir.outputs) used[ir.storage(output)] = true;
  std::vector<Node> kept;
  for (Node& node : std::views::reverse(ir.nodes)) {
    const bool has_effect = node.kind == Node::Kind::store || node.may_fail();
    if (!has_effect && std::ranges::none_of(node.outputs, [&](ValueId output) { return used[output]; })) continue;
    if (const auto* scan = dynamic_cast<const ScanOp*>(node.native.get())) node = scan->trimmed(node, used);
    for (const ValueId input : node.inputs) used[ir.storage(input)] = true;
    kept.push_back(std::move(node));
  }
  ir.nodes.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
  return ir;
}

}  // namespace tfcpp::engine
