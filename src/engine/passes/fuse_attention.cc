#include "engine/ops/matmul.h"
#include "engine/passes/dataflow.h"
#include "engine/passes/passes.h"
#include "kernels/attention.h"
#include "kernels/strided.h"

namespace tfcpp::engine {
namespace {

/// If the first axis of every tensor is the first of the product's batch, it may be asked for fewer samples.
std::shared_ptr<KernelOp> attention(const Ir& ir, const Node& node, const kernels::AttentionShape& shape) {
  const std::int64_t samples = ir.shape(node.outputs[0])[0];
  const auto is_by_sample = [&](ValueId id, const kernels::Matrices& matrices) {
    const Dims& batch = shape.scores.batch;
    return !batch.empty() && batch[0] % samples == 0 && ir.shape(id)[0] == samples &&
           matrices.batch_strides[0] * batch[0] == ir.shape(id).num_elements();
  };
  const bool swapped = shape.scores.swapped;
  RowSplit split{{true, true, true}};
  bool splits = is_by_sample(node.inputs[swapped ? 1 : 0], shape.scores.left) &&
                is_by_sample(node.inputs[swapped ? 0 : 1], shape.scores.right) &&
                is_by_sample(node.inputs[2], shape.mix.right) && is_by_sample(node.outputs[0], shape.mix.out);
  if (splits && shape.mask) {
    split.inputs.push_back(is_by_sample(node.inputs[3], *shape.mask));
    splits = split.inputs.back() || shape.mask->batch_strides[0] == 0;
  }
  const auto build = [=](const OpView& /*view*/, const Specs& outputs, int threads) {
    kernels::AttentionShape part = shape;
    if (splits) part.mix.batch[0] = part.scores.batch[0] = shape.scores.batch[0] / samples * outputs[0].shape[0];
    return kernels::attention(part, threads);
  };
  return std::make_shared<KernelOp>(build, splits ? std::optional(split) : std::nullopt);
}

std::optional<kernels::MatMulShape> as_product(const Ir& ir, const Node* node) {
  if (node == nullptr || node->kind != Node::Kind::native || node->label != node->op->name) return std::nullopt;
  return matmul_shape({*node->op, node->attrs, ir.views(node->inputs)});
}

/// Where the parts of `mask` are that broadcast to each matrix of scores, if they are evenly spaced.
std::optional<kernels::Matrices> mask_matrices(const Shape& mask, const Shape& scores,
                                               const kernels::MatMulShape& product) {
  if (mask.rank() == 0 || mask[-1] != scores[-1]) return std::nullopt;
  const Dims score_strides = kernels::dense_strides(scores);
  const Dims mask_strides = kernels::dense_strides(mask);
  bool even = true;
  const auto stride_of = [&](std::int64_t size, std::int64_t score_stride) -> std::int64_t {
    for (int axis = -1; size > 1 && axis >= -scores.rank(); --axis) {
      if (scores[axis] == size && score_strides[scores.rank() + axis] == score_stride)
        return axis < -mask.rank() || mask[axis] == 1 ? 0 : mask_strides[mask.rank() + axis];
    }
    even = even && size == 1;
    return 0;
  };
  kernels::Matrices matrices{.row_stride = stride_of(product.rows, product.out.row_stride)};
  for (std::size_t i = 0; i < product.batch.size(); ++i)
    matrices.batch_strides.push_back(stride_of(product.batch[i], product.out.batch_strides[i]));
  return even ? std::optional(matrices) : std::nullopt;
}

class Matcher {
 public:
  explicit Matcher(const Ir& ir) : ir_(ir), flow_(ir) {}

  /// The node that can replace `last`, the product with the values.
  std::optional<Node> match(const Node& last) const {
    const auto mix = as_product(ir_, &last);
    if (!mix || ir_.shape(last.outputs[0]).rank() == 0) return std::nullopt;
    const ValueId weights = last.inputs[mix->swapped ? 1 : 0];
    const Node* softmax = private_producer(weights);
    if (softmax == nullptr || !softmax->is("Softmax")) return std::nullopt;

    const ValueId values = last.inputs[mix->swapped ? 0 : 1];
    const auto fused = [&](ValueId scores, ValueId mask) { return fuse(last, *mix, values, scores, mask); };
    const Node* sum = private_producer(softmax->inputs[0]);
    if (sum != nullptr && sum->is("SelectV2") && ir_.scalar(sum->inputs[2]) &&
        ir_.shape(sum->inputs[1]) == ir_.shape(weights))
      return fuse(last, *mix, values, sum->inputs[1], sum->inputs[0], ir_.scalar(sum->inputs[2]));
    if (sum == nullptr || !is_addition(*sum)) return fused(softmax->inputs[0], kNone);
    for (const int side : {0, 1}) {
      if (ir_.shape(sum->inputs[side]) != ir_.shape(weights)) continue;
      if (auto node = fused(sum->inputs[side], sum->inputs[1 - side])) return node;
    }
    return std::nullopt;
  }

 private:
  /// The producer of a value that has no other use.
  const Node* private_producer(ValueId id) const { return flow_.use_count(id) == 1 ? flow_.producer(id) : nullptr; }

  /// Steps back over a multiplication or a division by a constant, and returns the factor.
  float take_scale(const Node*& node) const {
    if (node == nullptr || (!node->is("Mul") && !node->is("RealDiv"))) return 1;
    const int side = node->is("Mul") && ir_.scalar(node->inputs[0]) ? 0 : 1;
    const auto number = ir_.scalar(node->inputs[side]);
    if (!number || ir_.shape(node->inputs[1 - side]) != ir_.shape(node->outputs[0])) return 1;
    const float scale = node->is("Mul") ? *number : 1 / *number;
    node = private_producer(node->inputs[1 - side]);
    return scale;
  }

  std::optional<Node> fuse(const Node& last, const kernels::MatMulShape& mix, ValueId values, ValueId scores,
                           ValueId mask, std::optional<float> hidden_score = {}) const {
    const Node* first = private_producer(scores);
    const float scale = take_scale(first);
    const auto product = as_product(ir_, first);
    // Weights are packed once by a plain product, which beats packing them in every call here.
    if (!product || ir_.is_steady(first->inputs[1]) || ir_.is_steady(values) ||
        product->columns != ir_.shape(scores)[-1] || product->columns != mix.depth || product->batch != mix.batch ||
        product->rows != mix.rows || product->out != mix.left)
      return std::nullopt;

    kernels::AttentionShape shape{.scores = *product, .scale = scale, .hidden_score = hidden_score, .mix = mix};
    Node node{.label = "Attention",
              .op = last.op,
              .inputs = {first->inputs[0], first->inputs[1], values},
              .outputs = last.outputs};
    if (mask != kNone) {
      shape.mask = mask_matrices(ir_.shape(mask), ir_.shape(scores), *product);
      if (!shape.mask) return std::nullopt;
      node.inputs.push_back(mask);
    }
    node.native = attention(ir_, node, shape);
    return node;
  }

  const Ir& ir_;
  Dataflow flow_;
};

}  // namespace

Ir fuse_attention(Ir ir) {
  const Matcher matcher(ir);
  for (Node& node : ir.nodes) {
    if (auto fused = matcher.match(node)) node = std::move(*fused);
  }
  return ir;
}

}  // namespace tfcpp::engine
