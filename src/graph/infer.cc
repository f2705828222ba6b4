#include "graph/infer.h"

#include "core/functional_ops.h"
#include "engine/eager.h"
#include "graph/graph_data.h"
#include "runtime/runtime.h"

namespace tfcpp::graph {
namespace {

/// Only such values are worth computing while a graph is built, since later shape rules may need them.
bool may_be_shape(const TensorSpec& spec) {
  return (spec.dtype == int32 || spec.dtype == int64) && spec.shape.is_fully_defined() &&
         spec.shape.num_elements() <= Shape::max_rank;
}

TensorSpec declared_spec(const OpView& view) { return {view.attr<Shape>("shape"), view.attr<DType>("dtype")}; }

Specs output_specs(const Node& node, const OpView& view) {
  if (node.is("Const")) {
    const TensorSpec& spec = view.attr<Tensor>("value").spec();
    if (spec.dtype != view.attr<DType>("dtype"))
      view.fail("expected a value of dtype ", view.attr<DType>("dtype"), ", got ", spec.dtype);
    return {spec};
  }
  if (node.is("Placeholder")) return {declared_spec(view)};
  if (node.is("PlaceholderWithDefault") && engine::infer_outputs(view)) return {declared_spec(view)};  // It may be fed.
  if (node.is("VarHandleOp")) return {TensorSpec{{}, resource}};
  if (node.is("NoOp")) return {};
  if (auto specs = engine::infer_outputs(view)) return *specs;
  if (node.graph->asks_tensorflow_for_shapes) return runtime::infer_outputs(view);
  Specs specs;
  for (const DType dtype : node.op->output_types(node.attrs)) specs.push_back({Shape::unknown(), dtype});
  if (node.is("VariableV2")) specs[0] = declared_spec(view);
  return specs;
}

void check_references(const Node& node) {
  auto input = node.inputs.begin();
  for (const ArgDef& arg : node.op->inputs) {
    for (std::size_t i = 0; i < arg.count(node.attrs); ++i, ++input) {
      if (!arg.is_ref || (*input)->argument().first->is_ref) continue;
      throw InvalidArgumentError(node.op->name, ": expected input '", arg.name,
                                 "' to be a TensorFlow 1 reference variable, got '", (*input)->name(), "'");
    }
  }
}

}  // namespace

void infer_outputs(Node& node) {
  check_references(node);
  InputViews inputs;
  for (const Output* input : node.inputs) inputs.push_back(input->view());
  const OpView view{*node.op, node.attrs, inputs};
  const Specs specs = output_specs(node, view);
  while (node.outputs.size() < specs.size()) {
    Output& output = node.outputs.emplace_back();
    output.node = &node;
    output.index = static_cast<int>(node.outputs.size()) - 1;
    output.spec = specs[output.index];
  }

  if (node.is("Const")) node.outputs[0].constant = view.attr<Tensor>("value");
  if (node.is("VarHandleOp")) node.outputs[0].variable = declared_spec(view);
  if (std::ranges::all_of(specs, may_be_shape) && !node.is("PlaceholderWithDefault")) {
    const Tensors constants = engine::try_fold(view, specs);
    for (std::size_t i = 0; i < constants.size(); ++i) node.outputs[i].constant = constants[i];
  }
  if (node.is("Identity") || node.is("Enter") || is_loop_op(node.op->name)) {
    for (Output& output : node.outputs) output.variable = node.inputs[output.index]->variable;
  }
}

}  // namespace tfcpp::graph
