#include "tfcpp/keras/losses.h"

#include "keras/support/checks.h"
#include "keras/support/naming.h"
#include "keras/support/tensors.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras {
namespace losses {
namespace {

/// Probabilities that are safe to take the logarithm of.
Tensor clipped(const Tensor& probabilities) {
  constexpr double kEpsilon = 1e-7;
  return clip_by_value(probabilities, kEpsilon, 1 - kEpsilon);
}

/// The logits behind `y_pred`, or an undefined tensor if it is probabilities of unknown origin.
Tensor logits_of(const Tensor& y_pred, bool from_logits, std::string_view activation) {
  const Tensor remembered = remembered_logits(y_pred, activation);
  return remembered.defined() || !from_logits ? remembered : y_pred;
}

/// Labels in the dtype of `y_pred`, moved by `smoothing` towards an even share among the `classes`.
Tensor smoothed_labels(const Tensor& y_true, const Tensor& y_pred, double smoothing, const Operand& classes) {
  if (!y_true.shape().is_compatible_with(y_pred.shape())) {
    throw InvalidArgumentError("Expected labels shaped as the predictions, ", y_pred.shape(), ", got ", y_true.shape(),
                               ". For class numbers, use sparse_categorical_crossentropy");
  }
  const Tensor labels = cast(y_true, y_pred.dtype());
  return smoothing == 0 ? labels : labels * (1 - smoothing) + smoothing / cast(classes, y_pred.dtype());
}

}  // namespace

Tensor MeanSquaredError::call(const Tensor& y_true, const Tensor& y_pred) const {
  const auto [labels, predictions] = match_ranks(y_true, y_pred);
  return reduce_mean(square(labels - predictions), {.axis = -1});
}

BinaryCrossentropy::BinaryCrossentropy(const CrossentropyOptions& options) : options_(options) {
  require_fraction(options.label_smoothing, "label_smoothing");
}

Tensor BinaryCrossentropy::call(const Tensor& truth, const Tensor& predictions) const {
  const auto [y_true, y_pred] = match_ranks(truth, predictions);
  const Tensor labels = smoothed_labels(y_true, y_pred, options_.label_smoothing, 2);
  if (const Tensor logits = logits_of(y_pred, options_.from_logits, "sigmoid"); logits.defined())
    return reduce_mean(nn::sigmoid_cross_entropy_with_logits(labels, logits), {.axis = -1});
  const Tensor p = clipped(y_pred);
  return -reduce_mean(labels * log(p) + (1 - labels) * log(1 - p), {.axis = -1});
}

CategoricalCrossentropy::CategoricalCrossentropy(const CrossentropyOptions& options) : options_(options) {
  require_fraction(options.label_smoothing, "label_smoothing");
}

Tensor CategoricalCrossentropy::call(const Tensor& y_true, const Tensor& y_pred) const {
  const Tensor labels = smoothed_labels(y_true, y_pred, options_.label_smoothing, shape(y_pred)[-1]);
  if (const Tensor logits = logits_of(y_pred, options_.from_logits, "softmax"); logits.defined())
    return nn::softmax_cross_entropy_with_logits(labels, logits);
  const Tensor p = clipped(y_pred / reduce_sum(y_pred, {.axis = -1, .keepdims = true}));
  return -reduce_sum(labels * log(p), {.axis = -1});
}

Tensor SparseCategoricalCrossentropy::call(const Tensor& y_true, const Tensor& y_pred) const {
  const Tensor labels = cast(class_numbers(y_true, y_pred), y_true.dtype() == int32 ? int32 : int64);
  const Tensor logits = logits_of(y_pred, options_.from_logits, "softmax");
  return nn::sparse_softmax_cross_entropy_with_logits(labels, logits.defined() ? logits : log(clipped(y_pred)));
}

Handle<MeanSquaredError> mean_squared_error() { return make<MeanSquaredError>(); }
Handle<BinaryCrossentropy> binary_crossentropy(const CrossentropyOptions& options) {
  return make<BinaryCrossentropy>(options);
}
Handle<CategoricalCrossentropy> categorical_crossentropy(const CrossentropyOptions& options) {
  return make<CategoricalCrossentropy>(options);
}
Handle<SparseCategoricalCrossentropy> sparse_categorical_crossentropy(const SparseCrossentropyOptions& options) {
  return make<SparseCategoricalCrossentropy>(options);
}

}  // namespace losses

Handle<Loss> Loss::get(const std::string& name) {
  static constexpr auto kByName = std::to_array<Factory<Loss>>({
      {"mean_squared_error", by_default<Loss, losses::mean_squared_error>},
      {"mse", by_default<Loss, losses::mean_squared_error>},
      {"binary_crossentropy", by_default<Loss, losses::binary_crossentropy>},
      {"bce", by_default<Loss, losses::binary_crossentropy>},
      {"categorical_crossentropy", by_default<Loss, losses::categorical_crossentropy>},
      {"sparse_categorical_crossentropy", by_default<Loss, losses::sparse_categorical_crossentropy>},
  });
  return look_up("a loss", kByName, name)();
}

}  // namespace tfcpp::keras
