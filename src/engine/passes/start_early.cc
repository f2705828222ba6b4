#include "engine/passes/passes.h"

namespace tfcpp::engine {

Ir start_early(Ir ir) {
  for (auto earliest = ir.nodes.begin(), node = earliest; node != ir.nodes.end(); ++node) {
    if (node->kind != Node::Kind::native || !node->native->is_asynchronous()) continue;
    const auto is_input = [&](ValueId id) {
      return std::ranges::any_of(node->inputs, [&](ValueId input) { return ir.storage(input) == id; });
    };
    auto place = node;
    while (place != earliest && std::ranges::none_of(std::prev(place)->outputs, is_input)) --place;
    std::rotate(place, node, std::next(node));
    earliest = std::next(place);
  }
  return ir;
}

}  // namespace tfcpp::engine
