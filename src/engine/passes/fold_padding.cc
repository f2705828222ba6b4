#include "engine/passes/dataflow.h"
#include "engine/passes/passes.h"

namespace tfcpp::engine {

Ir fold_padding(Ir ir) {
  const Dataflow flow(ir);
  for (Node& node : ir.nodes) {
    if ((!node.is("Conv2D") && !node.is("DepthwiseConv2dNative")) || node.attrs.get<std::string>("padding") != "VALID")
      continue;
    const Node* pad = flow.producer(node.inputs[0]);
    if (pad == nullptr || !pad->is("Pad")) continue;
    const Dims amounts = read_ints(&ir.values[pad->inputs[1]].constant).value();
    if (amounts[0] + amounts[1] + amounts[6] + amounts[7] > 0) continue;
    Attrs attrs = node.attrs;
    attrs.set("padding", "EXPLICIT");
    attrs.set("explicit_paddings", std::vector(amounts.begin(), amounts.end()));
    const std::vector inputs{pad->inputs[0], node.inputs[1]};
    if (!node.native->infer({*node.op, attrs, ir.views(inputs)})) continue;
    node.attrs = std::move(attrs);
    node.inputs = inputs;
  }
  return ir;
}

}  // namespace tfcpp::engine
