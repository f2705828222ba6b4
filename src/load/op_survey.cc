#include "load/op_survey.h"

#include "core/functional_ops.h"
#include "engine/eager.h"
#include "graph/function_graph.h"
#include "graph/prepared_run.h"

namespace tfcpp::loading {
namespace {

bool is_native(const graph::Node& node) {
  if (node.is("Const")) return true;
  InputViews inputs;
  for (const graph::Output* input : node.inputs) inputs.push_back(input->view());
  return engine::has_kernel({*node.op, node.attrs, inputs});
}

}  // namespace

bool needs_session(const OpDef& op) {
  return graph::needs_scheduler(op) || (op.is_stateful && op.find_attr("shared_name") != nullptr) ||
         op.name.starts_with("TensorArray") || op.name == "StackV2";
}

const graph::Node* find_node(Nodes nodes, const std::function<bool(const graph::Node&)>& test) {
  for (const graph::Node* node : nodes) {
    if (test(*node)) return node;
    if (node->is("IdentityN")) continue;  // Its function is a custom gradient, which a call does not run.
    for (const FunctionRef& function : functions_in(node->attrs)) {
      if (const graph::Node* inner = find_node(graph::FunctionGraph::of(function).body(), test)) return inner;
    }
  }
  return nullptr;
}

bool may_write_variable(const graph::Node& node) {
  const std::string& type = node.op->name;
  const bool only_reads = type.starts_with("Ref") || type.starts_with("ResourceGather") || type == "ReadVariableOp" ||
                          type == "VariableShape" || type == "DisableCopyOnRead" || type.ends_with("IsInitializedOp") ||
                          type == "IsVariableInitialized";
  const bool is_other_state = type.find("Table") != std::string::npos || type.starts_with("TensorArray");
  return !only_reads && !is_other_state &&
         std::ranges::any_of(node.op->inputs, [](const ArgDef& arg) { return arg.is_ref || arg.type == resource; });
}

std::vector<OpUse> count_ops(Nodes nodes, bool on_engine) {
  std::map<std::string, OpUse> uses;
  find_node(nodes, [&](const graph::Node& node) {
    const std::string& type = node.op->name;
    if (type == "NoOp" || type == "Placeholder" || is_call_op(type)) return false;
    OpUse& use = uses.try_emplace(type, OpUse{type, 0, on_engine}).first->second;
    ++use.count;
    use.native = use.native && is_native(node);
    return false;
  });
  const auto sorted = std::views::values(uses);
  return {sorted.begin(), sorted.end()};
}

}  // namespace tfcpp::loading
