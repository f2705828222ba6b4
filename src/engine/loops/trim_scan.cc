#include "engine/loops/scan_op.h"
#include "engine/passes/passes.h"

namespace tfcpp::engine {
namespace {

/// `body` with just the `kept` outputs.
Ir with_outputs(Ir body, const std::vector<bool>& kept) {
  for (std::size_t i = kept.size(); i-- > 0;) {
    if (!kept[i]) body.outputs.erase(body.outputs.begin() + i);
  }
  return remove_dead_nodes(std::move(body));
}

std::vector<bool> find_read_values(const Ir& body) {
  std::vector<bool> read(body.values.size());
  for (const ValueId output : body.outputs) read[body.storage(output)] = true;
  for (const Node& node : body.nodes) {
    for (const ValueId input : node.inputs) read[body.storage(input)] = true;
  }
  return read;
}

}  // namespace

Node ScanOp::trimmed(const Node& node, const std::vector<bool>& used) const {
  std::vector<bool> kept;
  kept.reserve(node.outputs.size());
  for (const ValueId output : node.outputs) kept.push_back(used[output]);
  Ir body;
  std::vector<bool> read;
  // A state that a step reads must be made by the step before.
  for (bool changed = true; std::exchange(changed, false);) {
    body = with_outputs(body_, kept);
    read = find_read_values(body);
    for (std::size_t i = 0; i < layout_.states; ++i) {
      if (!kept[i] && read[body.inputs[layout_.invariants + i]]) changed = kept[i] = true;
    }
  }

  Node result{.label = node.label, .op = node.op};
  Layout layout{.steps = layout_.steps};
  body.inputs.clear();
  const std::size_t first_source = layout_.invariants + layout_.states;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const bool is_state = i >= layout_.invariants && i < first_source;
    if (!(is_state ? kept[i - layout_.invariants] : read[body_.inputs[i]])) continue;
    result.inputs.push_back(node.inputs[i]);
    body.inputs.push_back(body_.inputs[i]);
    if (i >= first_source)
      layout.sources.push_back(layout_.sources[i - first_source]);
    else
      ++(is_state ? layout.states : layout.invariants);
  }
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (kept[i]) result.outputs.push_back(node.outputs[i]);
    if (kept[i] && i >= layout_.states) layout.targets.push_back(layout_.targets[i - layout_.states]);
  }
  result.native = std::make_shared<ScanOp>(std::move(body), std::move(layout));
  return result;
}

}  // namespace tfcpp::engine
