// The losses that compare distributions.
#include <numeric>

#include "keras/losses/family.h"
#include "keras/support/checks.h"
#include "keras/support/tensors.h"
#include "tfcpp/keras/losses.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras::losses {
namespace {

/// Probabilities that are safe to take the logarithm of.
Tensor clipped(const Tensor& probabilities) {
  return clip_by_value(probabilities, backend::epsilon(), 1 - backend::epsilon());
}

Tensor distribution(const Tensor& y_pred, int axis) {
  return clipped(y_pred / reduce_sum(y_pred, {.axis = axis, .keepdims = true}));
}

/// The logits behind `y_pred`, or an undefined tensor if it is probabilities of unknown origin.
Tensor logits_of(const Tensor& y_pred, bool from_logits, std::string_view activation) {
  const Tensor remembered = remembered_logits(y_pred, activation);
  return remembered.defined() || !from_logits ? remembered : y_pred;
}

enum class Labels : std::uint8_t { binary, one_hot };

/// Labels moved by `smoothing` towards an even share among the classes, and predictions of the same shape.
std::pair<Tensor, Tensor> smoothed(const Tensor& y_true, const Tensor& y_pred, double smoothing, Labels kind) {
  auto [labels, predictions] = comparable(y_true, y_pred);
  if (!labels.shape().is_compatible_with(predictions.shape())) {
    throw InvalidArgumentError("Expected labels shaped as the predictions, ", y_pred.shape(), ", got ", y_true.shape(),
                               ". For class numbers, use sparse_categorical_crossentropy");
  }
  if (require_fraction(smoothing, "label_smoothing") == 0) return {labels, predictions};
  const Tensor classes = kind == Labels::binary ? constant(2) : shape(predictions)[-1];
  return {labels * (1 - smoothing) + smoothing / cast(classes, labels.dtype()), predictions};
}

Tensor binary_terms(const Tensor& labels, const Tensor& y_pred, bool from_logits) {
  if (const Tensor logits = logits_of(y_pred, from_logits, "sigmoid"); logits.defined())
    return nn::sigmoid_cross_entropy_with_logits(labels, logits);
  const Tensor p = clipped(y_pred);
  return -(labels * log(p) + (1 - labels) * log(1 - p));
}

Tensor binary_focal_terms(const Tensor& y_true, const Tensor& y_pred, const BinaryFocalFunctionOptions& options) {
  const auto [labels, predictions] = smoothed(y_true, y_pred, options.label_smoothing, Labels::binary);
  const Tensor p = options.from_logits ? sigmoid(predictions) : predictions;
  Tensor terms = binary_terms(labels, predictions, options.from_logits);
  if (options.gamma != 0) terms *= pow(1 - (labels * p + (1 - labels) * (1 - p)), options.gamma);
  if (options.apply_class_balancing) terms *= labels * options.alpha + (1 - labels) * (1 - options.alpha);
  return terms;
}

Tensor sigmoid_focal(const Tensor& y_true, const Tensor& y_pred, const SigmoidFocalOptions& options) {
  const BinaryFocalFunctionOptions same{options.alpha != 0, options.alpha, options.gamma, options.from_logits};
  return reduce_sum(binary_focal_terms(y_true, y_pred, same), {.axis = -1});
}

Tensor with_axis_last(const Tensor& x, int axis) {
  const int rank = x.rank();
  if (axis == -1 || axis == rank - 1) return x;
  if (axis < -rank || axis >= rank) throw InvalidArgumentError("Expected an axis of shape ", x.shape(), ", got ", axis);
  std::vector<std::int64_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  const auto moved = order.begin() + (axis + rank) % rank;
  std::rotate(moved, moved + 1, order.end());
  return transpose(x, {.perm = order});
}

SampleFunction crossentropy(Tensor (*function)(const Tensor&, const Tensor&, const CrossentropyFunctionOptions&),
                            const CrossentropyOptions& options) {
  return with_options(
      function, {options.from_logits, require_fraction(options.label_smoothing, "label_smoothing"), options.axis});
}

}  // namespace

Tensor kl_divergence(const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, predictions] = comparable(y_true, y_pred);
  const Tensor p = clip_by_value(labels, backend::epsilon(), 1);
  return reduce_sum(p * log(p / clip_by_value(predictions, backend::epsilon(), 1)), {.axis = -1});
}

Tensor poisson(const Tensor& y_true, const Tensor& y_pred) {
  const auto [counts, rates] = comparable(y_true, y_pred);
  return reduce_mean(rates - counts * log(rates + backend::epsilon()), {.axis = -1});
}

Tensor binary_crossentropy(const Tensor& y_true, const Tensor& y_pred, const CrossentropyFunctionOptions& options) {
  const auto [labels, predictions] = smoothed(y_true, y_pred, options.label_smoothing, Labels::binary);
  return reduce_mean(binary_terms(labels, predictions, options.from_logits), {.axis = options.axis});
}

Tensor categorical_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                const CrossentropyFunctionOptions& options) {
  const auto [labels, predictions] = smoothed(y_true, y_pred, options.label_smoothing, Labels::one_hot);
  if (const Tensor logits = logits_of(predictions, options.from_logits, "softmax"); logits.defined())
    return nn::softmax_cross_entropy_with_logits(labels, logits, {.axis = options.axis});
  return -reduce_sum(labels * log(distribution(predictions, options.axis)), {.axis = options.axis});
}

Tensor sparse_categorical_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                       const SparseCrossentropyFunctionOptions& options) {
  Tensor logits = logits_of(y_pred, options.from_logits, "softmax");
  logits = with_axis_last(logits.defined() ? logits : log(clipped(y_pred)), options.axis);
  const Tensor given = y_true.rank() == y_pred.rank() ? with_axis_last(y_true, options.axis) : y_true;
  const Tensor labels = cast(class_numbers(given, logits), y_true.dtype() == int32 ? int32 : int64);
  if (!options.ignore_class) return nn::sparse_softmax_cross_entropy_with_logits(labels, logits);

  const Tensor counted = labels != *options.ignore_class;
  const Tensor losses = nn::sparse_softmax_cross_entropy_with_logits(where(counted, labels, 0),
                                                                     where(expand_dims(counted, -1), logits, 0));
  return with_mask(where(counted, losses, 0), counted);
}

Tensor binary_focal_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                 const BinaryFocalFunctionOptions& options) {
  return reduce_mean(binary_focal_terms(y_true, y_pred, options), {.axis = options.axis});
}

Tensor categorical_focal_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                      const CategoricalFocalFunctionOptions& options) {
  const auto [labels, predictions] = smoothed(y_true, y_pred, options.label_smoothing, Labels::one_hot);
  const int axis = options.axis;
  const Tensor p = distribution(options.from_logits ? nn::softmax(predictions, {.axis = axis}) : predictions, axis);
  const Tensor alpha = cast(Tensor::copy_of(options.alpha.list()), p.dtype());
  return -reduce_sum(alpha * pow(1 - p, options.gamma) * labels * log(p), {.axis = axis});
}

Tensor categorical_generalized_cross_entropy(const Tensor& y_true, const Tensor& y_pred, double q) {
  const Tensor labels =
      one_hot(cast(class_numbers(y_true, y_pred), int64), shape(y_pred)[-1], {.dtype = y_pred.dtype()});
  return (1 - pow(reduce_sum(labels * y_pred, {.axis = -1}), q)) / q;
}

Tensor ctc(const Tensor& y_true, const Tensor& y_pred) {
  if (y_true.rank() != 2 || y_pred.rank() != 3) {
    throw InvalidArgumentError(
        "CTC: expected labels of shape (batch, length) and logits of shape (batch, time, classes), got ",
        y_true.shape(), " and ", y_pred.shape());
  }
  const Tensor labels = cast(y_true, int32);
  const Tensor lengths = reduce_sum(cast(labels != 0, int32), {.axis = -1});
  const Tensor steps = fill(shape(lengths), shape(y_pred)[1]);
  return cast(nn::ctc_loss(labels, cast(y_pred, float32), lengths, steps, {.logits_time_major = false}),
              y_pred.dtype());
}

KLDivergence::KLDivergence(const LossOptions& options) : LossFunctionWrapper(plain(kl_divergence), options, {}) {}
Poisson::Poisson(const LossOptions& options) : LossFunctionWrapper(plain(poisson), options, {}) {}
CTC::CTC(const LossOptions& options) : LossFunctionWrapper(plain(ctc), options, {}) {}
BinaryCrossentropy::BinaryCrossentropy(const CrossentropyOptions& options)
    : LossFunctionWrapper(crossentropy(binary_crossentropy, options), loss_options(options), arguments(options)) {}
CategoricalCrossentropy::CategoricalCrossentropy(const CrossentropyOptions& options)
    : LossFunctionWrapper(crossentropy(categorical_crossentropy, options), loss_options(options), arguments(options)) {}

SparseCategoricalCrossentropy::SparseCategoricalCrossentropy(const SparseCrossentropyOptions& options)
    : LossFunctionWrapper(
          with_options<SparseCrossentropyFunctionOptions>(sparse_categorical_crossentropy,
                                                          {options.from_logits, options.ignore_class, options.axis}),
          loss_options(options), arguments(options)) {}

BinaryFocalCrossentropy::BinaryFocalCrossentropy(const BinaryFocalOptions& options)
    : LossFunctionWrapper(with_options<BinaryFocalFunctionOptions>(
                              binary_focal_crossentropy, {options.apply_class_balancing, options.alpha, options.gamma,
                                                          options.from_logits, options.label_smoothing, options.axis}),
                          loss_options(options), arguments(options)) {
  require_fraction(options.label_smoothing, "label_smoothing");
}

CategoricalFocalCrossentropy::CategoricalFocalCrossentropy(const CategoricalFocalOptions& options)
    : LossFunctionWrapper(with_options<CategoricalFocalFunctionOptions>(
                              categorical_focal_crossentropy, {options.alpha, options.gamma, options.from_logits,
                                                               options.label_smoothing, options.axis}),
                          loss_options(options), arguments(options)) {
  require_fraction(options.label_smoothing, "label_smoothing");
  if (options.alpha.empty()) throw InvalidArgumentError("Expected one alpha, or one for each class, got none");
}

SigmoidFocalCrossEntropy::SigmoidFocalCrossEntropy(const SigmoidFocalOptions& options)
    : LossFunctionWrapper(with_options(sigmoid_focal, options), loss_options(options), arguments(options)) {
  require_non_negative(options.gamma, "gamma");
}

CategoricalGeneralizedCrossEntropy::CategoricalGeneralizedCrossEntropy(const GeneralizedCrossEntropyOptions& options)
    : LossFunctionWrapper(
          [q = options.q](const Tensor& y, const Tensor& p) { return categorical_generalized_cross_entropy(y, p, q); },
          loss_options(options), arguments(options)) {
  if (require_positive(options.q, "q") >= 1) throw InvalidArgumentError("Expected q to be below 1, got ", options.q);
}

Handle<KLDivergence> kl_divergence(const LossOptions& options) { return make<KLDivergence>(options); }
Handle<Poisson> poisson(const LossOptions& options) { return make<Poisson>(options); }
Handle<CTC> ctc(const LossOptions& options) { return make<CTC>(options); }
Handle<BinaryCrossentropy> binary_crossentropy(const CrossentropyOptions& options) {
  return make<BinaryCrossentropy>(options);
}
Handle<CategoricalCrossentropy> categorical_crossentropy(const CrossentropyOptions& options) {
  return make<CategoricalCrossentropy>(options);
}
Handle<SparseCategoricalCrossentropy> sparse_categorical_crossentropy(const SparseCrossentropyOptions& options) {
  return make<SparseCategoricalCrossentropy>(options);
}
Handle<BinaryFocalCrossentropy> binary_focal_crossentropy(const BinaryFocalOptions& options) {
  return make<BinaryFocalCrossentropy>(options);
}
Handle<CategoricalFocalCrossentropy> categorical_focal_crossentropy(const CategoricalFocalOptions& options) {
  return make<CategoricalFocalCrossentropy>(options);
}
Handle<SigmoidFocalCrossEntropy> sigmoid_focal_crossentropy(const SigmoidFocalOptions& options) {
  return make<SigmoidFocalCrossEntropy>(options);
}
Handle<CategoricalGeneralizedCrossEntropy> categorical_generalized_cross_entropy(
    const GeneralizedCrossEntropyOptions& options) {
  return make<CategoricalGeneralizedCrossEntropy>(options);
}

}  // namespace tfcpp::keras::losses
