#include "graph/infer.h"

#include "runtime/runtime.h"

namespace tfcpp::graph {
namespace {

Specs output_specs(const Node& node, const OpView& view) {
  if (node.is("Const")) return {view.attr<Tensor>("value").spec()};
  if (node.is("Placeholder")) return {{view.attr<Shape>("shape"), view.attr<DType>("dtype")}};
  return runtime::infer_outputs(view);
}

}  // namespace

void infer_outputs(Node& node) {
  InputViews inputs;
  for (const Output* input : node.inputs) inputs.push_back(input->view());
  const OpView view{*node.op, node.attrs, inputs};
  for (const TensorSpec& spec : output_specs(node, view)) {
    Output& output = node.outputs.emplace_back();
    output.spec = spec;
    output.index = static_cast<int>(node.outputs.size()) - 1;
  }
  if (node.is("Const")) node.outputs[0].constant = view.attr<Tensor>("value");
  if (node.is("Identity")) node.outputs[0].variable = node.inputs[0]->variable;
}

}  // namespace tfcpp::graph
