#include <numbers>

#include "ops/lengths.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::nn {
namespace {

/// `x` as a matrix with its last axis as the columns.
Tensor as_rows(const Tensor& x) { return reshape(x, pack_lengths({-1, length_of(x, -1)})); }

void check_alike(const Tensor& labels, const Tensor& logits, const char* function) {
  if (!labels.shape().is_compatible_with(logits.shape()))
    throw InvalidArgumentError(function, ": expected labels shaped as the logits, ", logits.shape(), ", got ",
                               labels.shape());
}

}  // namespace

Tensor softmax_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits, const LastAxisOptions& options) {
  check_alike(labels, logits, "softmax_cross_entropy_with_logits");
  const Tensor precise = size_of(logits.dtype()) < 4 ? cast(logits, float32) : logits;
  const Tensor terms = cast(labels, precise.dtype()) * log_softmax(precise, {.axis = options.axis});
  return negative(cast(reduce_sum(terms, {.axis = options.axis}), logits.dtype()), {options.name});
}

Tensor sparse_softmax_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits,
                                                const NameOptions& options) {
  if (logits.rank() == 0 || (logits.rank() > 0 && !labels.shape().is_compatible_with(
                                                      Dims(logits.shape().begin(), logits.shape().end() - 1)))) {
    throw InvalidArgumentError(
        "sparse_softmax_cross_entropy_with_logits: expected one label for each row of the logits, ", logits.shape(),
        ", got ", labels.shape());
  }
  if (logits.rank() == 2) return raw_ops::SparseSoftmaxCrossEntropyWithLogits(logits, labels, options).loss;
  const Tensor loss = raw_ops::SparseSoftmaxCrossEntropyWithLogits(as_rows(logits), reshape(labels, {-1})).loss;
  return reshape(loss, sizes_of(labels), options);
}

Tensor sigmoid_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits, const NameOptions& options) {
  check_alike(labels, logits, "sigmoid_cross_entropy_with_logits");
  // max(x, 0) - x z + log(1 + exp(-|x|)), with selections so that the gradient at 0 is right.
  const Tensor positive = logits >= 0;
  return add(where(positive, logits, 0) - logits * labels, log1p(exp(where(positive, -logits, logits))), options);
}

Tensor weighted_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits, const Operand& pos_weight,
                                          const NameOptions& options) {
  check_alike(labels, logits, "weighted_cross_entropy_with_logits");
  const Tensor weight = 1 + (pos_weight.to_tensor(logits.dtype()) - 1) * labels;
  return add((1 - labels) * logits, weight * softplus(-logits), options);
}

Tensor l2_loss(const Tensor& t, const NameOptions& options) { return raw_ops::L2Loss(t, options); }

Tensor log_poisson_loss(const Tensor& targets, const Tensor& log_input, const PoissonLossOptions& options) {
  check_alike(targets, log_input, "log_poisson_loss");
  const Tensor loss = exp(log_input) - log_input * targets;
  if (!options.compute_full_loss) return named(loss, options.name);
  // Stirling's approximation of log(targets!).
  const Tensor stirling = targets * log(targets) - targets + 0.5 * log(2 * std::numbers::pi * targets);
  return add(loss, where((targets >= 0) & (targets <= 1), 0, stirling), {options.name});
}

}  // namespace tfcpp::nn
