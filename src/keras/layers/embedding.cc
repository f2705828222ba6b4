#include "tfcpp/keras/layers/embedding.h"

#include "keras/config/builtin.h"
#include "keras/support/checks.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace layers {
namespace {

EmbeddingOptions without_weights(EmbeddingOptions options) {
  options.weights = {};
  return options;
}

}  // namespace

Embedding::Embedding(std::int64_t input_dim, std::int64_t output_dim, const EmbeddingOptions& options)
    : Embedding(layer_setup(without_weights(options), "input_dim", input_dim, "output_dim", output_dim), input_dim,
                output_dim, options) {}

Embedding::Embedding(const LayerSetup& setup, std::int64_t input_dim, std::int64_t output_dim,
                     const EmbeddingOptions& options)
    : Layer(setup),
      table_shape_{require_positive(input_dim, "Embedding's input_dim"),
                   require_positive(output_dim, "Embedding's output_dim")},
      table_options_{.initializer = options.embeddings_initializer.resolve(),
                     .regularizer = options.embeddings_regularizer,
                     .constraint = options.embeddings_constraint,
                     .name = "embeddings"},
      mask_zero_(options.mask_zero) {
  if (!options.weights.defined()) return;
  if (options.weights.shape() != table_shape_)
    throw InvalidArgumentError("Embedding: expected weights of shape ", table_shape_, ", got ",
                               options.weights.shape());
  table_options_.initializer = initializers::constant(options.weights);
}

const Variable& Embedding::embeddings() const {
  if (!embeddings_) throw FailedPreconditionError("Layer '", name(), "' has no embeddings until it is built");
  return *embeddings_;
}

void Embedding::build(const Shape& /*input_shape*/) { embeddings_ = add_weight(table_shape_, table_options_); }

Tensor Embedding::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Tensor tokens = inputs.dtype() == int64 ? inputs : cast(inputs, int32);
  // A negative token counts from the end.
  const Tensor rows = where(tokens < 0, tokens + table_shape_[0], tokens);
  const Tensor vectors = cast(gather(embeddings(), rows), compute_dtype());
  return mask_zero_ ? with_mask(vectors, inputs != 0) : vectors;
}

ReversibleEmbedding::ReversibleEmbedding(std::int64_t input_dim, std::int64_t output_dim,
                                         const ReversibleEmbeddingOptions& options)
    : Embedding(layer_setup(options, "input_dim", input_dim, "output_dim", output_dim), input_dim, output_dim,
                {.embeddings_initializer = options.embeddings_initializer,
                 .embeddings_regularizer = options.embeddings_regularizer,
                 .embeddings_constraint = options.embeddings_constraint,
                 .mask_zero = options.mask_zero}),
      tie_weights_(options.tie_weights),
      reverse_dtype_(options.reverse_dtype == invalid ? compute_dtype() : options.reverse_dtype),
      soft_cap_(options.logit_soft_cap) {
  require_positive(soft_cap_.value_or(1), "ReversibleEmbedding's logit_soft_cap");
  accept_call_option("reverse");
}

void ReversibleEmbedding::build(const Shape& input_shape) {
  Embedding::build(input_shape);
  if (tie_weights_) return;
  const Shape table = embeddings().shape();
  reverse_embeddings_ = add_weight({table[1], table[0]}, {.initializer = initializer(), .name = "reverse_embeddings"});
}

Tensor ReversibleEmbedding::call(const Tensor& inputs, const CallOptions& options) {
  if (!options.reverse) return Embedding::call(inputs, options);
  const Tensor kernel = cast(reverse_embeddings_.value_or(embeddings()), reverse_dtype_);
  const Tensor logits = matmul(cast(inputs, reverse_dtype_), kernel, {.transpose_b = tie_weights_});
  return soft_cap_ ? tanh(logits / *soft_cap_) * *soft_cap_ : logits;
}

Handle<Embedding> embedding(std::int64_t input_dim, std::int64_t output_dim, const EmbeddingOptions& options) {
  return make<Embedding>(input_dim, output_dim, options);
}
Handle<ReversibleEmbedding> reversible_embedding(std::int64_t input_dim, std::int64_t output_dim,
                                                 const ReversibleEmbeddingOptions& options) {
  return make<ReversibleEmbedding>(input_dim, output_dim, options);
}

}  // namespace layers

ClassList embedding_classes() {
  return {builtin<layers::embedding>("input_dim", "output_dim"),
          builtin<layers::reversible_embedding>("input_dim", "output_dim")};
}

}  // namespace tfcpp::keras
