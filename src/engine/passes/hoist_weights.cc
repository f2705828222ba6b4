#include "engine/passes/passes.h"

namespace tfcpp::engine {
namespace {

// A variable may also be data, such as an image that is being optimised. Past this size, arithmetic on it is better
// left to be fused, unless it makes a product's weights.
constexpr std::size_t kSmallBytes = 64UL * 1024;

std::size_t total_bytes(const Ir& ir, const std::vector<ValueId>& ids) {
  std::size_t bytes = 0;
  for (const ValueId id : ids) bytes += ir.bytes(id);
  return bytes;
}

bool is_plain_op(const Node& node) {
  return node.kind == Node::Kind::native && node.native.get() == find_native(*node.op) && !node.may_fail() &&
         !node.native->takes_weights(1);
}

/// For each value, whether it goes into the weights of a product.
std::vector<bool> find_ingredients(const Ir& ir) {
  std::vector<bool> ingredients(ir.values.size());
  for (const Node& node : std::views::reverse(ir.nodes)) {
    if (node.kind != Node::Kind::native) continue;
    const bool passes_on =
        is_plain_op(node) && std::ranges::any_of(node.outputs, [&](ValueId id) { return ingredients[id]; });
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      if (passes_on || node.native->takes_weights(i)) ingredients[ir.storage(node.inputs[i])] = true;
    }
  }
  return ingredients;
}

}  // namespace

Ir hoist_weights(Ir ir) {
  const std::vector<bool> ingredients = find_ingredients(ir);
  for (Node& node : std::exchange(ir.nodes, {})) {
    const bool hoists = is_plain_op(node) &&
                        std::ranges::all_of(node.inputs, [&](ValueId id) { return ir.is_steady(id); }) &&
                        (std::ranges::any_of(node.outputs, [&](ValueId id) { return ingredients[id]; }) ||
                         total_bytes(ir, node.inputs) + total_bytes(ir, node.outputs) <= kSmallBytes);
    for (const ValueId output : node.outputs) ir.values[output].steady = hoists;
    (hoists ? ir.prologue : ir.nodes).push_back(std::move(node));
  }
  return ir;
}

}  // namespace tfcpp::engine
