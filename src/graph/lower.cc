#include "graph/lower.h"

#include "core/device_name.h"
#include "core/functional_ops.h"
#include "graph/function_graph.h"

namespace tfcpp::graph {
namespace {

using engine::Program;
using engine::ValueId;

/// Adds the nodes of one graph, or of one call of a function, to a program.
class Lowering {
 public:
  explicit Lowering(Program& program) : program_(program) {}

  ValueId define(const Output& output, const Tensor& constant = {}) {
    program_.values.push_back({output.spec, constant});
    const auto id = static_cast<ValueId>(program_.values.size()) - 1;
    bind(output, id);
    return id;
  }

  ValueId id_of(const Output* output) const { return ids_.at(output); }

  void add(const Node& node) {
    if (node.is("NoOp")) return;
    if (node.is("Const")) {
      define(node.outputs[0], node.outputs[0].constant);
      return;
    }
    const bool on_host = is_host_device(node.device);
    if (on_host && node.is("Identity")) {
      bind(node.outputs[0], id_of(node.inputs[0]));
      return;
    }
    if (on_host && is_call_op(node.op->name) && try_inline(node)) return;

    Program::Op op{node.op, node.attrs, node.device, {}, {}};
    for (const Output* input : node.inputs) op.inputs.push_back(id_of(input));
    for (const Output& output : node.outputs) op.outputs.push_back(define(output));
    if (is_loop_op(node.op->name) && function_of(node, "cond") != nullptr && function_of(node, "body") != nullptr) {
      op.condition = lowered(*function_of(node, "cond"));
      op.body = lowered(*function_of(node, "body"));
    }
    program_.ops.push_back(std::move(op));
  }

 private:
  static const FunctionGraph* function_of(const Node& node, std::string_view attr) {
    const auto& function = node.attrs.get<FunctionRef>(attr);
    return function.body ? &FunctionGraph::of(function) : nullptr;
  }

  static std::shared_ptr<const Program> lowered(const FunctionGraph& function) {
    return std::make_shared<Program>(lower(function.body(), function.parameters(), function.results()));
  }

  /// An output that is also an input keeps the input's value.
  void bind(const Output& output, ValueId id) { ids_.emplace(&output, id); }

  /// A call that does not fit its function is left to fail when its turn comes.
  bool try_inline(const Node& call) {
    const FunctionGraph* function = function_of(call, "f");
    const auto dtype = [](const Output* output) { return output->spec.dtype; };
    if (function == nullptr || !std::ranges::equal(function->parameters(), call.inputs, {}, dtype, dtype) ||
        !std::ranges::equal(function->results(), call.outputs, {}, dtype,
                            [](const Output& out) { return out.spec.dtype; }))
      return false;
    Lowering inner(program_);
    for (std::size_t i = 0; i < call.inputs.size(); ++i) inner.bind(*function->parameters()[i], id_of(call.inputs[i]));
    for (const Node* node : function->body()) inner.add(*node);
    for (const Output& output : call.outputs) bind(output, inner.id_of(function->results()[output.index]));
    return true;
  }

  Program& program_;
  std::unordered_map<const Output*, ValueId> ids_;
};

}  // namespace

Program lower(std::span<const Node* const> nodes, std::span<Output* const> inputs, std::span<Output* const> outputs) {
  Program program;
  Lowering lowering(program);
  for (const Output* input : inputs) program.inputs.push_back(lowering.define(*input));
  for (const Node* node : nodes) lowering.add(*node);
  for (const Output* output : outputs) program.outputs.push_back(lowering.id_of(output));
  return program;
}

}  // namespace tfcpp::graph
