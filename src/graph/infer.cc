#include "graph/infer.h"

#include "engine/eager.h"
#include "runtime/runtime.h"

namespace tfcpp::graph {
namespace {

/// Only such values are worth computing while a graph is built, since later shape rules may need them.
bool may_be_shape(const TensorSpec& spec) {
  return (spec.dtype == int32 || spec.dtype == int64) && spec.shape.is_fully_defined() &&
         spec.shape.num_elements() <= Shape::max_rank;
}

Specs output_specs(const Node& node, const OpView& view) {
  if (node.is("Const")) return {view.attr<Tensor>("value").spec()};
  if (node.is("Placeholder")) return {{view.attr<Shape>("shape"), view.attr<DType>("dtype")}};
  if (auto specs = engine::infer_outputs(view)) return *specs;
  return runtime::infer_outputs(view);
}

}  // namespace

void infer_outputs(Node& node) {
  InputViews inputs;
  for (const Output* input : node.inputs) inputs.push_back(input->view());
  const OpView view{*node.op, node.attrs, inputs};
  const Specs specs = output_specs(node, view);
  for (const TensorSpec& spec : specs) {
    Output& output = node.outputs.emplace_back();
    output.spec = spec;
    output.index = static_cast<int>(node.outputs.size()) - 1;
  }
  if (node.is("Const")) node.outputs[0].constant = view.attr<Tensor>("value");
  if (std::ranges::all_of(specs, may_be_shape)) {
    const Tensors constants = engine::try_fold(view, specs);
    for (std::size_t i = 0; i < constants.size(); ++i) node.outputs[i].constant = constants[i];
  }
  if (node.is("Identity")) node.outputs[0].variable = node.inputs[0]->variable;
}

}  // namespace tfcpp::graph
