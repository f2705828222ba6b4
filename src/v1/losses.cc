#include "tfcpp/v1/losses.h"

#include "tfcpp/ops/math.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/v1/variables.h"
#include "v1/support.h"

namespace tfcpp::v1::losses {
namespace {

Tensor reduce(const Tensor& losses, const Tensor& given, Reduction reduction) {
  if (given.rank() > 0 && losses.rank() >= 0 && given.rank() != losses.rank()) {
    throw InvalidArgumentError("Expected the weights to be a scalar or to have the rank of the losses, ",
                               losses.shape(), ", got ", given.shape());
  }
  const Tensor weights = broadcast_to(given, shape(losses));
  if (reduction == Reduction::NONE) return losses * weights;
  Tensor sum = reduce_sum(losses * weights);
  if (reduction == Reduction::SUM) return sum;
  const Tensor divisor = reduction == Reduction::SUM_OVER_BATCH_SIZE ? cast(size(losses), float32)
                         : reduction == Reduction::MEAN              ? reduce_sum(weights)
                                                                     : reduce_sum(cast(weights != 0, float32));
  return math::divide_no_nan(sum, divisor, {"value"});
}

Tensor weigh(const Tensor& losses, const Tensor& weights, const LossOptions& options) {
  Tensor loss = cast(reduce(cast(losses, float32), cast(weights, float32), options.reduction), losses.dtype());
  if (loss.is_symbolic() && !options.loss_collection.empty()) add_to_collection(options.loss_collection, loss);
  return loss;
}

/// `x` without its last axis, if that is one more than `rank` and may have size 1.
Tensor squeezed_to(const Tensor& x, int rank) {
  return rank >= 0 && x.rank() == rank + 1 && std::abs(x.shape()[-1]) == 1 ? squeeze(x, {.axis = -1}) : x;
}

}  // namespace

Tensor compute_weighted_loss(const Tensor& losses, const LossOptions& options) {
  const Scope graph = in_graph_of(losses);
  const Scope names = name_scope(options.scope.empty() ? "weighted_loss" : options.scope);
  return weigh(losses, options.weights.to_tensor(), options);
}

Tensor sparse_softmax_cross_entropy(const Tensor& labels, const Tensor& logits, const LossOptions& options) {
  const Scope graph = in_graph_of(logits);
  const Scope names = name_scope(options.scope.empty() ? "sparse_softmax_cross_entropy_loss" : options.scope);
  const int rank = logits.rank() - 1;
  return weigh(nn::sparse_softmax_cross_entropy_with_logits(squeezed_to(labels, rank), logits, {"xentropy"}),
               squeezed_to(options.weights.to_tensor(), rank), options);
}

}  // namespace tfcpp::v1::losses
