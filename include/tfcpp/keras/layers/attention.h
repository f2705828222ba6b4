#pragma once

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

/// The base of layers that are called on a query, a value, and a key if that is not the value. They take
/// `use_causal_mask`, and with `return_attention_scores`, `call_all` gives the scores as a second result.
class AttentionLayer : public Layer {
 protected:
  explicit AttentionLayer(const LayerSetup& setup);
  Tensors convert_inputs(const Tensors& inputs) const override;
  std::vector<Tensor> compute_mask(const Tensors& inputs) const override;
};

struct ScoreModeSet {
  enum Value : std::uint8_t { dot, concat };
  static constexpr std::array<std::string_view, 2> names{"dot", "concat"};
  static constexpr std::string_view what = "score_mode";
};
struct AttentionOptions {
  bool use_scale = false;
  Choice<ScoreModeSet> score_mode = ScoreModeSet::dot;
  double dropout = 0;
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Luong's attention, which has no projections.
class Attention : public AttentionLayer {
 public:
  explicit Attention(const AttentionOptions& options = {});

 protected:
  Attention(const LayerSetup& setup, const AttentionOptions& options);
  void build_list(const std::vector<Shape>& input_shapes) override;
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
  virtual Tensor scores(const Tensor& query, const Tensor& key) const;

 private:
  AttentionOptions options_;
  std::optional<SeedGenerator> seeds_;
  std::optional<Variable> scale_;
  std::optional<Variable> concat_weight_;
};
Handle<Attention> attention(const AttentionOptions& options = {});

struct AdditiveAttentionOptions {
  bool use_scale = true;
  double dropout = 0;
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Bahdanau's attention.
class AdditiveAttention : public Attention {
 public:
  explicit AdditiveAttention(const AdditiveAttentionOptions& options = {});

 protected:
  void build_list(const std::vector<Shape>& input_shapes) override;
  Tensor scores(const Tensor& query, const Tensor& key) const override;

 private:
  bool use_scale_;
  std::optional<Variable> feature_scales_;
};
Handle<AdditiveAttention> additive_attention(const AdditiveAttentionOptions& options = {});

struct MultiHeadAttentionOptions {
  /// Unset, it is `key_dim`.
  std::optional<std::int64_t> value_dim{};
  double dropout = 0;
  bool use_bias = true;
  /// The last sizes of the result. Unset, there is one: that of the query.
  Extents output_shape = std::vector<std::int64_t>();
  /// Unset, they are all axes between the batch and the features.
  Axes attention_axes{};
  /// A step attends only to those that are fewer steps away than this.
  std::optional<std::int64_t> sliding_window{};
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint bias_constraint{};
  /// Multiplies the heads' results by a learnt sigmoid of the query.
  bool use_gate = false;
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// The attention of a transformer. It takes an `attention_mask` of (batch, queries, keys), beside its inputs' masks.
/// As in Python, it uses those up: later layers of a model see no mask on the same tensors, only on its result.
class MultiHeadAttention : public AttentionLayer {
 public:
  MultiHeadAttention(std::int64_t num_heads, std::int64_t key_dim, const MultiHeadAttentionOptions& options = {});

  std::vector<std::string> input_names() const override { return {"query", "value", "key"}; }

 protected:
  MultiHeadAttention(const LayerSetup& setup, std::int64_t num_heads, std::int64_t num_key_heads, std::int64_t key_dim,
                     MultiHeadAttentionOptions options, bool is_grouped);
  void build_list(const std::vector<Shape>& input_shapes) override;
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;

 private:
  struct Parts;
  Handle<Layer> add_projection(const std::string& attribute, const std::string& name, int free_axes, int bound_axes,
                               const Shape& sizes, const char* activation = "linear");
  Tensor joint_mask(const Tensors& inputs, const CallOptions& options) const;

  std::int64_t num_heads_;
  std::int64_t num_key_heads_;
  std::int64_t key_dim_;
  MultiHeadAttentionOptions options_;
  bool is_grouped_;
  std::shared_ptr<const Parts> parts_;
};
Handle<MultiHeadAttention> multi_head_attention(std::int64_t num_heads, std::int64_t key_dim,
                                                const MultiHeadAttentionOptions& options = {});

struct GroupQueryAttentionOptions {
  double dropout = 0;
  bool use_bias = true;
  std::optional<std::int64_t> sliding_window{};
  Identifier<Initializer> kernel_initializer = "glorot_uniform";
  Identifier<Initializer> bias_initializer = "zeros";
  OptionalRegularizer kernel_regularizer{};
  OptionalRegularizer bias_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint kernel_constraint{};
  OptionalConstraint bias_constraint{};
  /// Multiplies the heads' results by a learnt sigmoid of the query.
  bool use_gate = false;
  Seed seed{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Attention in which several query heads share each head of the keys and values. It leaves its inputs' masks.
struct GroupedQueryAttention : MultiHeadAttention {
  GroupedQueryAttention(std::int64_t head_dim, std::int64_t num_query_heads, std::int64_t num_key_value_heads,
                        const GroupQueryAttentionOptions& options = {});
};
/// Python exports the class under this name, and names its layers after the other.
using GroupQueryAttention = GroupedQueryAttention;
Handle<GroupQueryAttention> group_query_attention(std::int64_t head_dim, std::int64_t num_query_heads,
                                                  std::int64_t num_key_value_heads,
                                                  const GroupQueryAttentionOptions& options = {});

}  // namespace tfcpp::keras::layers
