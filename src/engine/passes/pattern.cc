#include "engine/passes/pattern.h"

namespace tfcpp::engine {

std::vector<Pattern::Match> Pattern::extend(const Dataflow& flow, ValueId id, Match so_far) const {
  if (variable_ != kNone) {
    if (so_far.variables[variable_].value_or(id) != id) return {};
    so_far.variables[variable_] = id;
    return {so_far};
  }
  const Node* node = flow.producer(id);
  if (node == nullptr || !(type_ == "AddV2" ? is_addition(*node) : node->is(type_))) return {};
  if (std::ranges::count(so_far.nodes, node) == 0) so_far.nodes.push_back(node);

  std::vector<Match> all;
  const bool commutes = type_ == "AddV2" || type_ == "Mul" || type_ == "SquaredDifference";
  for (std::size_t shift = 0; shift < (commutes ? 2U : 1U); ++shift) {
    std::vector<Match> matches{so_far};
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      for (const Match& match : std::exchange(matches, {})) {
        std::ranges::move(inputs_[i].extend(flow, node->inputs[(i + shift) % inputs_.size()], match),
                          std::back_inserter(matches));
      }
    }
    std::ranges::move(matches, std::back_inserter(all));
  }
  return all;
}

std::optional<Pattern::Match> Pattern::match(const Dataflow& flow, ValueId root) const {
  for (const Match& match : extend(flow, root, {})) {
    const auto is_private = [&](const Node* node) {
      std::int64_t uses = 0;
      for (const Node* user : match.nodes) uses += std::ranges::count(user->inputs, node->outputs[0]);
      return node->outputs[0] == root || uses == flow.use_count(node->outputs[0]);
    };
    if (std::ranges::all_of(match.nodes, is_private)) return match;
  }
  return std::nullopt;
}

}  // namespace tfcpp::engine
