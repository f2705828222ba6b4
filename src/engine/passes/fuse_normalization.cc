#include "engine/passes/passes.h"
#include "engine/passes/pattern.h"
#include "kernels/normalize.h"

namespace tfcpp::engine {
namespace {

std::shared_ptr<KernelOp> normalization(const Shape& shape, float epsilon) {
  const auto build = [columns = shape[-1], epsilon](const OpView& view, const Specs& /*outputs*/, int threads) {
    return kernels::normalize_rows(view.shape(0).num_elements() / columns, columns, epsilon, threads);
  };
  return std::make_shared<KernelOp>(build,
                                    shape.rank() > 1 ? std::optional(RowSplit{{true, false, false}}) : std::nullopt);
}

constexpr int kInput = 0, kScale = 1, kOffset = 2, kEpsilon = 3, kMeanAxes = 4, kVarianceAxes = 5;

/// As Keras 3, `tf.nn.batch_normalization` and the textbook write it.
std::vector<Pattern> layer_normalizations() {
  const auto sum = [](const Pattern& a, const Pattern& b) { return Pattern("AddV2", {a, b}); };
  const auto product = [](const Pattern& a, const Pattern& b) { return Pattern("Mul", {a, b}); };
  const Pattern mean("Mean", {kInput, kMeanAxes});
  const Pattern centred("Sub", {kInput, mean});
  std::vector<Pattern> patterns;
  for (const Pattern& squares : {Pattern("SquaredDifference", {kInput, mean}), Pattern("Square", {centred})}) {
    const Pattern variance = sum({"Mean", {squares, kVarianceAxes}}, kEpsilon);
    const Pattern inverse("Rsqrt", {variance});
    const Pattern factor = product(inverse, kScale);
    patterns.push_back(sum(product(kInput, factor), sum(product({"Neg", {mean}}, factor), kOffset)));
    patterns.push_back(sum(product(kInput, factor), {"Sub", {kOffset, product(mean, factor)}}));
    patterns.push_back(sum(product(product(centred, inverse), kScale), kOffset));
    patterns.push_back(sum(product({"RealDiv", {centred, {"Sqrt", {variance}}}}, kScale), kOffset));
  }
  return patterns;
}

bool is_over_last_axis(const Ir& ir, const Pattern::Match& match, ValueId result) {
  const Shape& shape = ir.shape(match[kInput]);
  const auto keeps_rows = [&](const Node* node) {
    return !node->is("Mean") || ir.shape(node->outputs[0]) == shape.with_dim(-1, 1);
  };
  return shape.rank() > 0 && ir.values[result].spec == TensorSpec{shape, float32} && ir.scalar(match[kEpsilon]) &&
         std::ranges::all_of(match.nodes, keeps_rows) && is_per_channel(ir.shape(match[kScale]), shape, shape[-1]) &&
         is_per_channel(ir.shape(match[kOffset]), shape, shape[-1]);
}

}  // namespace

Ir fuse_normalization(Ir ir) {
  if (std::ranges::none_of(ir.nodes, [](const Node& node) { return node.is("Mean"); })) return ir;
  const std::vector<Pattern> patterns = layer_normalizations();
  const Dataflow flow(ir);
  for (Node& node : ir.nodes) {
    for (auto pattern = patterns.begin(); is_addition(node) && pattern != patterns.end(); ++pattern) {
      const auto match = pattern->match(flow, node.outputs[0]);
      if (!match || !is_over_last_axis(ir, *match, node.outputs[0])) continue;
      node.label = "LayerNormalization";
      node.inputs = {(*match)[kInput], (*match)[kScale], (*match)[kOffset]};
      node.native = normalization(ir.shape(node.inputs[0]), ir.scalar((*match)[kEpsilon]).value());
    }
  }
  return ir;
}

}  // namespace tfcpp::engine
