#include "engine/passes/dataflow.h"
#include "engine/passes/passes.h"
#include "kernels/segment_sum.h"

namespace tfcpp::engine {
namespace {

class CompactSum final : public FusedOp {
 public:
  bool may_fail() const override { return true; }

  kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    return kernels::compact_segment_sum(
        {view.shape(1).num_elements(), outputs[1].shape[0], outputs[0].shape[1], float32, view.dtype(1)}, threads);
  }
};

/// Inputs: a table, and which of its rows each row of the result is.
class RowLookup final : public ElementwiseOp {
 public:
  std::optional<Specs> infer(const OpView& /*view*/) const override { return std::nullopt; }

  int emit(const OpView& /*view*/, std::span<const int> terms, kernels::Expression& expression) const override {
    expression.lookups.push_back({terms[0], terms[1]});
    return expression.add(kernels::find_loop("Identity", float32, float32), float32, {terms[0]});
  }
};

bool is_worth_compacting(const Ir& ir, const Node& node, const Target& target) {
  // Short rows, and those that stay in a shared cache, cost more to look up than to read.
  constexpr std::int64_t kShortestRow = 16;
  if (ir.bytes(node.outputs[0]) < 8 * target.cache_bytes) return false;
  const auto& [shape, dtype] = ir.values[node.outputs[0]].spec;
  return dtype == float32 && shape.rank() == 2 && shape[1] >= kShortestRow && shape[0] <= INT32_MAX &&
         2 * (ir.shape(node.inputs[1]).num_elements() + 1) <= shape[0];
}

}  // namespace

Ir compact_segment_sums(Ir ir, const Target& target) {
  const Dataflow flow(ir);
  std::vector<int> elementwise_uses(ir.values.size());
  for (const Node& node : ir.nodes) {
    for (const ValueId input : node.inputs)
      elementwise_uses[input] += node.has_role(NativeOp::Role::elementwise) ? 1 : 0;
  }
  for (Node& node : std::exchange(ir.nodes, {})) {
    if (!node.is("UnsortedSegmentSum") || !is_worth_compacting(ir, node, target) ||
        elementwise_uses[node.outputs[0]] != flow.use_count(node.outputs[0])) {
      ir.nodes.push_back(std::move(node));
      continue;
    }
    const Shape shape = ir.shape(node.outputs[0]);
    const ValueId sums = ir.add({{{ir.shape(node.inputs[1]).num_elements() + 1, shape[1]}, float32}});
    const ValueId places = ir.add({{{shape[0], 1}, int32}});
    ir.nodes.push_back({.label = "CompactSegmentSum",
                        .op = node.op,
                        .native = std::make_shared<CompactSum>(),
                        .inputs = node.inputs,
                        .outputs = {sums, places}});
    ir.nodes.push_back({.label = "RowLookup",
                        .op = node.op,
                        .native = std::make_shared<RowLookup>(),
                        .inputs = {sums, places},
                        .outputs = node.outputs});
  }
  return ir;
}

}  // namespace tfcpp::engine
