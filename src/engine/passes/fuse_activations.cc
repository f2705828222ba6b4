#include <numbers>

#include "engine/passes/passes.h"
#include "engine/passes/pattern.h"

namespace tfcpp::engine {
namespace {

/// A function of one float32 tensor that has a loop, but is not an op of TensorFlow's.
class Activation final : public ElementwiseOp {
 public:
  explicit Activation(std::string_view name) : loop_(kernels::find_loop(name, float32, float32)) {}

  std::optional<Specs> infer(const OpView& view) const override { return Specs{*view.inputs[0].spec}; }
  int emit(const OpView& /*view*/, std::span<const int> terms, kernels::Expression& expression) const override {
    return expression.add(loop_, float32, {terms[0]});
  }

 private:
  kernels::Loop loop_;
};

/// One way to write an activation. Variable 0 is its input, and those after it must be `constants`.
struct Spelling {
  const char* name;
  Pattern pattern;
  std::vector<float> constants;
};

std::vector<Spelling> spellings() {
  const auto product = [](const Pattern& a, const Pattern& b) { return Pattern("Mul", {a, b}); };
  return {
      {"Silu", product(0, {"Sigmoid", {0}}), {}},
      {"Silu", product(0, {"Sigmoid", {product(1, 0)}}), {1}},
      {"Gelu", product(product(1, 0), {"Erfc", {product({"Neg", {0}}, 2)}}), {0.5, std::numbers::sqrt2_v<float> / 2}},
  };
}

void rewrite(const Ir& ir, const Dataflow& flow, const Spelling& spelling, Node& node) {
  const auto match = spelling.pattern.match(flow, node.outputs[0]);
  if (!match || ir.values[(*match)[0]].spec != TensorSpec{ir.shape(node.outputs[0]), float32}) return;
  for (int i = 0; i < std::ssize(spelling.constants); ++i) {
    if (ir.scalar((*match)[i + 1]) != spelling.constants[i]) return;
  }
  node.label = spelling.name;
  node.inputs = {(*match)[0]};
  node.native = std::make_shared<Activation>(spelling.name);
}

}  // namespace

Ir fuse_activations(Ir ir) {
  const std::vector<Spelling> all = spellings();
  const Dataflow flow(ir);
  for (Node& node : ir.nodes) {
    for (auto spelling = all.begin(); node.is("Mul") && spelling != all.end(); ++spelling)
      rewrite(ir, flow, *spelling, node);
  }
  return ir;
}

}  // namespace tfcpp::engine
