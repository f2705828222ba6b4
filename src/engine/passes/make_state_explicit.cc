#include <map>

#include "engine/ops/variable.h"
#include "engine/passes/passes.h"

namespace tfcpp::engine {
namespace {

class StateRewriter {
 public:
  explicit StateRewriter(Ir& ir) : ir_(ir) {}

  void rewrite() {
    for (Node& node : std::exchange(ir_.nodes, {})) {
      for (ValueId& input : node.inputs) input = plainest(input);
      if (node.has_role(NativeOp::Role::variable)) {
        apply(node);
        continue;
      }
      if (node.may_fail()) store_changes();
      ir_.nodes.push_back(std::move(node));
    }
    store_changes();
    for (ValueId& output : ir_.outputs) output = plainest(output);
    for (const VariableUse& use : ir_.variables) ir_.values[use.initial].steady = !use.written;
  }

 private:
  struct State {
    int variable;
    ValueId current;
  };

  /// A read is a view of the value that it finds. Naming that value itself lets later passes see through it.
  ValueId plainest(ValueId id) const {
    const ValueId storage = ir_.storage(id);
    return ir_.values[storage].spec == ir_.values[id].spec ? storage : id;
  }

  State& state_of(ValueId handle) {
    const auto [found, is_new] = states_.try_emplace(handle);
    if (is_new) {
      found->second = {static_cast<int>(ir_.variables.size()), ir_.add({ir_.values[handle].variable.value()})};
      ir_.variables.push_back({static_cast<std::size_t>(std::ranges::find(ir_.inputs, handle) - ir_.inputs.begin()),
                               found->second.current});
    }
    return found->second;
  }

  void apply(const Node& node) {
    State& state = state_of(node.inputs[0]);
    const OpDef* combine = static_cast<const VariableOp&>(*node.native).combine();
    VariableUse& use = ir_.variables[state.variable];
    use.read = use.read || (state.current == use.initial && (combine != nullptr || !node.outputs.empty()));
    if (!node.outputs.empty()) {
      ir_.values[node.outputs[0]].view_of = state.current;
      return;
    }
    ValueId value = node.inputs[1];
    if (combine != nullptr) {
      value = ir_.add({ir_.values[state.current].spec});
      ir_.nodes.push_back(native_node(ir_, combine->name, {state.current, node.inputs[1]}, value));
    }
    changes_[state.variable] = state.current = value;
  }

  void store_changes() {
    for (const auto& [variable, value] : std::exchange(changes_, {})) {
      ir_.variables[variable].written = true;
      ir_.nodes.push_back({.kind = Node::Kind::store, .inputs = {value}, .variable = variable});
    }
  }

  Ir& ir_;
  std::map<ValueId, State> states_;  // By the variable's handle.
  std::map<int, ValueId> changes_;   // The values that are not stored yet.
};

}  // namespace

Ir make_state_explicit(Ir ir) {
  StateRewriter(ir).rewrite();
  return ir;
}

}  // namespace tfcpp::engine
