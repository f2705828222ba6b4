#include "engine/passes/dataflow.h"
#include "engine/passes/passes.h"
#include "kernels/cpu.h"

namespace tfcpp::engine {
namespace {

using kernels::Epilogue;

class FinishedProduct final : public FusedOp {
 public:
  FinishedProduct(const ProductOp& product, const Epilogue& epilogue, bool steady_weights, bool is_coarse)
      : product_(product), epilogue_(epilogue), steady_weights_(steady_weights), is_coarse_(is_coarse) {}

  bool takes_weights(std::size_t input) const override { return product_.takes_weights(input); }

  kernels::Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const override {
    return product_.build_with(view,
                               {epilogue_, steady_weights_, threads, is_coarse_ && kernels::multiplies_bfloat16()});
  }

  std::optional<RowSplit> split_rows(const OpView& view, const Specs& outputs) const override {
    auto split = product_.split_rows(view, outputs);
    if (!split || (split->summed && view.inputs.size() > 2) || outputs[0].shape.rank() == 0) return std::nullopt;
    // An epilogue cannot be applied to each piece of a sum.
    if (split->summed && (epilogue_.lowest != Epilogue().lowest || epilogue_.highest != Epilogue().highest))
      return std::nullopt;
    if (split->inputs[1] && epilogue_.scale + epilogue_.bias != 0 && !keeps_channels(view)) return std::nullopt;
    for (std::size_t i = 2; i < view.inputs.size(); ++i) split->inputs.push_back(i == epilogue_.residual);
    return split;
  }

 private:
  /// With one matrix of a batch, a product may choose other channels.
  bool keeps_channels(const OpView& view) const {
    const std::array specs{TensorSpec{view.shape(0).with_dim(0, 1)}, TensorSpec{view.shape(1).with_dim(0, 1)}};
    const InputViews single{{specs.data()}, {&specs[1]}};
    return product_.channels(view) > 1 && product_.channels({view.op, view.attrs, single}) == product_.channels(view);
  }

  const ProductOp& product_;
  Epilogue epilogue_;
  bool steady_weights_;
  bool is_coarse_;
};

/// Follows a product's result through the ops that its kernel can do as well.
class Chain {
 public:
  Chain(Ir& ir, const Node& node, const ProductOp& product)
      : ir_(ir),
        node_(node),
        product_(product),
        channels_(product.channels({*node.op, node.attrs, ir.views(node.inputs)})) {}

  ValueId result() const { return node_.outputs[0]; }

  /// Takes in the only user of the result, if it can.
  bool extend(const Node& user) {
    if (!user.has_role(NativeOp::Role::elementwise) || ir_.bytes(user.outputs[0]) != ir_.bytes(result())) return false;
    const bool is_first = ir_.storage(user.inputs[0]) == result();
    const ValueId other = user.inputs.size() == 2 ? user.inputs[is_first ? 1 : 0] : kNone;
    const Shape& shape = ir_.shape(user.outputs[0]);
    bool taken = false;
    if (user.is("Relu") || user.is("Relu6"))
      taken = clamp(0, user.is("Relu6") ? 6 : Epilogue().highest);
    else if (user.is("Maximum") && ir_.scalar(other))
      taken = clamp(ir_.scalar(other).value(), Epilogue().highest);
    else if (user.is("Minimum") && ir_.scalar(other))
      taken = clamp(Epilogue().lowest, ir_.scalar(other).value());
    else if (!clamps_ && user.is("Mul"))
      taken = multiply(per_channel(other, shape));
    else if (!clamps_ && user.is("Sub") && is_first && per_channel(other, shape) != kNone)
      taken = add_bias(emit("Neg", {per_channel(other, shape)}));
    else if (!clamps_ && is_addition(user))
      taken =
          (!ir_.is_steady(other) && add_residual(other)) || add_bias(per_channel(other, shape)) || add_residual(other);
    if (!taken) return false;
    node_.label += '+' + user.label;
    node_.outputs = user.outputs;
    return true;
  }

  /// The nodes that replace all that it took in.
  std::vector<Node> finish() {
    const auto add_input = [&](ValueId id) -> std::size_t {
      if (id == kNone) return 0;
      node_.inputs.push_back(id);
      return node_.inputs.size() - 1;
    };
    epilogue_.scale = add_input(scale_);
    epilogue_.bias = add_input(bias_);
    epilogue_.residual = add_input(residual_);
    node_.native =
        std::make_shared<FinishedProduct>(product_, epilogue_, ir_.is_steady(node_.inputs[1]), node_.is_coarse);
    nodes_.push_back(std::move(node_));
    return std::move(nodes_);
  }

 private:
  /// `operand` as a vector with a number for each channel, or `kNone`.
  ValueId per_channel(ValueId operand, const Shape& shape) {
    if (is_per_channel(ir_.shape(operand), shape, channels_)) return ir_.reshaped(operand, {channels_});
    const auto number = ir_.scalar(operand);
    if (!number) return kNone;
    const Tensor repeated = Tensor::copy_of(std::vector(channels_, *number));
    return ir_.add({repeated.spec(), repeated});
  }

  ValueId emit(std::string_view type, std::vector<ValueId> inputs) {
    const ValueId output = ir_.add({{{channels_}, float32}});
    nodes_.push_back(native_node(ir_, type, std::move(inputs), output));
    return output;
  }

  bool multiply(ValueId factor) {
    if (factor == kNone || residual_ != kNone) return false;
    scale_ = scale_ == kNone ? factor : emit("Mul", {scale_, factor});
    if (bias_ != kNone) bias_ = emit("Mul", {bias_, factor});
    return true;
  }

  bool add_bias(ValueId term) {
    if (term == kNone) return false;
    bias_ = bias_ == kNone ? term : emit("AddV2", {bias_, term});
    return true;
  }

  bool add_residual(ValueId term) {
    if (residual_ != kNone || ir_.bytes(term) != ir_.bytes(result())) return false;
    residual_ = term;
    return true;
  }

  bool clamp(float lowest, float highest) {
    // The comparison also refuses NaN.
    if (!(lowest <= epilogue_.highest && highest >= epilogue_.lowest)) return false;
    epilogue_.lowest = std::max(epilogue_.lowest, lowest);
    epilogue_.highest = std::min(epilogue_.highest, highest);
    return clamps_ = true;
  }

  Ir& ir_;
  Node node_;
  const ProductOp& product_;
  std::int64_t channels_;
  std::vector<Node> nodes_;
  ValueId scale_ = kNone;
  ValueId bias_ = kNone;
  ValueId residual_ = kNone;
  bool clamps_ = false;
  Epilogue epilogue_;
};

}  // namespace

Ir attach_epilogues(Ir ir) {
  const Dataflow flow(ir);
  // What stands in the place of each node that is taken. A chain runs where its last op did.
  std::vector<std::optional<std::vector<Node>>> replacements(ir.nodes.size());
  // Backwards, so that the sum of two products goes to the later one.
  for (int i = static_cast<int>(ir.nodes.size()) - 1; i >= 0; --i) {
    const auto* product = dynamic_cast<const ProductOp*>(ir.nodes[i].native.get());
    if (product == nullptr) continue;
    Chain chain(ir, ir.nodes[i], *product);
    int last = i;
    for (int user = flow.sole_user(chain.result());
         user != kNone && !replacements[user] && chain.extend(ir.nodes[user]); user = flow.sole_user(chain.result()))
      replacements[std::exchange(last, user)].emplace();
    replacements[last] = chain.finish();
  }
  std::vector<Node> nodes;
  for (std::size_t i = 0; i < ir.nodes.size(); ++i) {
    if (replacements[i])
      std::ranges::move(replacements[i].value(), std::back_inserter(nodes));
    else
      nodes.push_back(std::move(ir.nodes[i]));
  }
  ir.nodes = std::move(nodes);
  return ir;
}

}  // namespace tfcpp::engine
