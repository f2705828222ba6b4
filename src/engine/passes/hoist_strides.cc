#include "engine/ops/window.h"
#include "engine/passes/dataflow.h"
#include "engine/passes/passes.h"

namespace tfcpp::engine {
namespace {

using Ints = std::vector<std::int64_t>;

class StrideHoister {
 public:
  explicit StrideHoister(Ir& ir) : ir_(ir), flow_(ir), demands_(ir.values.size()), steps_(ir.values.size(), 1) {}

  void hoist() {
    for (const Node& node : std::views::reverse(ir_.nodes)) decide(node);
    for (Node& node : std::exchange(ir_.nodes, {})) {
      if (node.is("Conv2D"))
        restride(node);
      else if (node.has_role(NativeOp::Role::elementwise) && steps_[node.outputs[0]] > 1)
        sample_inputs(node);
      ir_.nodes.push_back(std::move(node));
    }
    for (ValueId id = 0; id < std::ssize(steps_); ++id) {
      if (steps_[id] > 1) ir_.values[id].spec.shape = sampled_shape(id, steps_[id]);
    }
  }

 private:
  /// How many uses of a value read only every `step`th pixel.
  struct Demand {
    int uses = 0;
    std::int64_t step = 0;
  };

  kernels::Window window(const Node& conv) const {
    const Shape& filter = ir_.shape(conv.inputs[1]);
    return window_of({*conv.op, conv.attrs, ir_.views(conv.inputs)}, ir_.shape(conv.inputs[0]), filter[0], filter[1])
        .value();
  }

  Shape sampled_shape(ValueId id, std::int64_t step) const {
    const Shape& shape = ir_.shape(id);
    return {shape[0], kernels::ceil_div(shape[1], step), kernels::ceil_div(shape[2], step), shape[3]};
  }

  bool varies_in_space(ValueId id) const {
    const Shape& shape = ir_.shape(id);
    return (shape.rank() > 1 && shape[-2] > 1) || (shape.rank() > 2 && shape[-3] > 1);
  }

  void demand(ValueId id, std::int64_t step) {
    Demand& so_far = demands_[id];
    if (step > 1 && (so_far.uses == 0 || so_far.step == step)) so_far = {so_far.uses + 1, step};
  }

  void decide(const Node& node) {
    const auto is_whole = [&](ValueId id) {
      return !varies_in_space(id) || ir_.shape(id) == ir_.shape(node.outputs[0]);
    };
    if (!node.is("Conv2D") &&
        !(node.has_role(NativeOp::Role::elementwise) && std::ranges::all_of(node.inputs, is_whole)))
      return;
    const ValueId output = node.outputs[0];
    if (demands_[output].uses > 0 && demands_[output].uses == flow_.use_count(output))
      steps_[output] = demands_[output].step;
    if (!node.is("Conv2D")) {
      for (const ValueId input : node.inputs) {
        if (varies_in_space(input)) demand(input, steps_[output]);
      }
      return;
    }
    const kernels::Window own = window(node);
    if (own.height.dilation * own.width.dilation > 1) steps_[output] = 1;
    if (own.height.size * own.width.size == 1 && own.height.stride == own.width.stride &&
        node.attrs.get<std::string>("padding") != "EXPLICIT")
      demand(node.inputs[0], own.height.stride * steps_[output]);
  }

  void restride(Node& conv) const {
    const std::int64_t out = steps_[conv.outputs[0]];
    const std::int64_t in = steps_[conv.inputs[0]];
    if (in * out == 1) return;
    const auto [batch, height, width, channels] = window(conv);
    conv.attrs.set("strides", Ints{1, height.stride * out / in, width.stride * out / in, 1});
    conv.attrs.set("padding", "EXPLICIT");
    conv.attrs.set("explicit_paddings",
                   Ints{0, 0, height.pad_before, height.pad_after(), width.pad_before, width.pad_after(), 0, 0});
  }

  void sample_inputs(Node& node) {
    const std::int64_t step = steps_[node.outputs[0]];
    for (ValueId& input : node.inputs) {
      if (!varies_in_space(input) || steps_[input] > 1) continue;
      const Tensor steps = Tensor::copy_of(Ints{1, step, step, 1});
      const ValueId bounds = ir_.add({steps.spec(), steps});
      const ValueId sampled = ir_.add({{sampled_shape(input, step), ir_.values[input].spec.dtype}});
      Node& slice = ir_.nodes.emplace_back(native_node(ir_, "StridedSlice", {input, bounds, bounds, bounds}, sampled));
      for (const char* open_ends : {"begin_mask", "end_mask"}) slice.attrs.set(open_ends, 0b1111);
      input = sampled;
    }
  }

  Ir& ir_;
  Dataflow flow_;
  std::vector<Demand> demands_;
  Ints steps_;  // For each value, the distance between the pixels that are kept.
};

}  // namespace

Ir hoist_strides(Ir ir) {
  if (std::ranges::any_of(ir.nodes, [](const Node& node) { return node.is("Conv2D"); })) StrideHoister(ir).hoist();
  return ir;
}

}  // namespace tfcpp::engine
