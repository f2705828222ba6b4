#pragma once

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

struct EmbeddingOptions {
  Identifier<Initializer> embeddings_initializer = "uniform";
  OptionalRegularizer embeddings_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint embeddings_constraint{};
  /// Masks the steps whose token is 0.
  bool mask_zero = false;
  /// The first embeddings, such as pretrained ones. Unlike an initializer's values, they stay out of the config.
  Tensor weights{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Turns each token below `input_dim` into a vector of size `output_dim`.
class Embedding : public Layer {
 public:
  Embedding(std::int64_t input_dim, std::int64_t output_dim, const EmbeddingOptions& options = {});

  /// Throws if the layer is not built.
  const Variable& embeddings() const;

 protected:
  Embedding(const LayerSetup& setup, std::int64_t input_dim, std::int64_t output_dim, const EmbeddingOptions& options);
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;
  /// Tokens are left as they are, since a narrower type could round them.
  Tensors convert_inputs(const Tensors& inputs) const override { return inputs; }
  const Identifier<Initializer>& initializer() const { return table_options_.initializer; }

 private:
  Shape table_shape_;
  WeightOptions table_options_;
  bool mask_zero_;
  std::optional<Variable> embeddings_;
};
Handle<Embedding> embedding(std::int64_t input_dim, std::int64_t output_dim, const EmbeddingOptions& options = {});

struct ReversibleEmbeddingOptions {
  /// Whether the way back uses the same weights.
  bool tie_weights = true;
  Identifier<Initializer> embeddings_initializer = "uniform";
  OptionalRegularizer embeddings_regularizer{};
  OptionalRegularizer activity_regularizer{};
  OptionalConstraint embeddings_constraint{};
  bool mask_zero = false;
  /// Unset, it is the compute dtype.
  DType reverse_dtype = invalid;
  /// Squeezes the logits into this range around 0.
  std::optional<double> logit_soft_cap{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// An embedding that, called with `{.reverse = true}`, turns vectors into a logit for each token.
class ReversibleEmbedding : public Embedding {
 public:
  ReversibleEmbedding(std::int64_t input_dim, std::int64_t output_dim, const ReversibleEmbeddingOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  bool tie_weights_;
  DType reverse_dtype_;
  std::optional<double> soft_cap_;
  std::optional<Variable> reverse_embeddings_;
};
Handle<ReversibleEmbedding> reversible_embedding(std::int64_t input_dim, std::int64_t output_dim,
                                                 const ReversibleEmbeddingOptions& options = {});

}  // namespace tfcpp::keras::layers
