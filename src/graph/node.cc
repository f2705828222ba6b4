#include "graph/node.h"

#include <unordered_map>

#include "graph/graph_data.h"

namespace tfcpp::graph {

Tensor Output::tensor() { return Tensor(std::shared_ptr<detail::TensorData>(node->graph->shared_from_this(), this)); }

std::string Output::name() const { return node->name + ':' + std::to_string(index); }

std::pair<const ArgDef*, std::size_t> Output::argument() const {
  std::size_t position = index;
  const ArgDef* arg = node->op->outputs.data();
  for (; position >= arg->count(node->attrs); ++arg) position -= arg->count(node->attrs);
  return {arg, position};
}

Output& output_of(const Tensor& symbolic) {
  if (!symbolic.is_symbolic())
    throw InvalidArgumentError("Expected a tensor of a graph, got an eager one: ", symbolic.spec());
  return static_cast<Output&>(*symbolic.shared_data());
}

InputView view_of(const Tensor& tensor) {
  return tensor.is_symbolic() ? output_of(tensor).view() : view_inputs({&tensor, 1})[0];
}

Operation Node::operation() { return Operation(std::shared_ptr<Node>(graph->shared_from_this(), this)); }

std::vector<const Node*> with_ancestors(std::vector<const Node*> roots,
                                        const std::function<bool(const Output*)>& is_given) {
  // Input number `i` of a node, where the control inputs follow the others. Null if the walk does not go there.
  const auto input = [&](const Node* node, std::size_t i) -> const Node* {
    if (i >= node->inputs.size()) return node->control_inputs[i - node->inputs.size()];
    return is_given && is_given(node->inputs[i]) ? nullptr : node->inputs[i]->node;
  };
  const auto input_count = [](const Node* node) { return node->inputs.size() + node->control_inputs.size(); };

  std::unordered_map<const Node*, bool> reached;  // Whether each has been reached by the second walk too.
  std::vector<const Node*> needed;
  while (!roots.empty()) {
    const Node* node = roots.back();
    roots.pop_back();
    if (node == nullptr || !reached.emplace(node, false).second) continue;
    needed.push_back(node);
    for (std::size_t i = 0; i < input_count(node); ++i) roots.push_back(input(node, i));
  }

  // An edit can give a node an input that was added after it. That input moves up, and nothing else moves.
  std::ranges::sort(needed, {}, &Node::id);
  std::vector<const Node*> ordered;
  std::vector<std::pair<const Node*, std::size_t>> path;
  const auto enter = [&](const Node* node) {
    if (node != nullptr && !std::exchange(reached[node], true)) path.emplace_back(node, 0);
  };
  for (const Node* start : needed) {
    for (enter(start); !path.empty();) {
      auto& [node, next] = path.back();
      if (next < input_count(node)) {
        enter(input(node, next++));
        continue;
      }
      ordered.push_back(node);
      path.pop_back();
    }
  }
  return ordered;
}

}  // namespace tfcpp::graph
