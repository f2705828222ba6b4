#include "tfcpp/keras/metrics/means.h"

#include "keras/metrics/family.h"
#include "keras/support/checks.h"
#include "keras/support/tensors.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/sort.h"

namespace tfcpp::keras::metrics {
namespace {

constexpr auto kUp = Metric::Direction::up;
constexpr auto kDown = Metric::Direction::down;

Tensor as_scores(const Tensor& matches) { return cast(matches, backend::floatx()); }

Tensor class_of_one_hot(const Tensor& y_true) { return argmax(cast(y_true, float32), {.axis = -1}); }

Tensor equal_elements(const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, predictions] = match_ranks(cast(y_true, y_pred.dtype()), y_pred);
  return as_scores(labels == predictions);
}

Tensor sparse_top_k(const Tensor& y_true, const Tensor& y_pred, const SparseTopKAccuracyOptions& options) {
  if (!options.from_sorted_ids) return sparse_top_k_categorical_accuracy(y_true, y_pred, options.k);
  const Tensor labels = expand_dims(cast(class_numbers(y_true, y_pred), y_pred.dtype()), -1);
  return as_scores(reduce_any(labels == y_pred(ellipsis, slice(0, options.k)), {.axis = -1}));
}

Tensor squared_errors(const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, predictions] = comparable(y_true, y_pred);
  return square(predictions - labels);
}

Tensor cosine(const Tensor& y_true, const Tensor& y_pred, const int& axis) {
  return -losses::cosine_similarity(y_true, y_pred, axis);
}

/// Of labels and predictions, along one axis.
struct JointMoments {
  JointMoments(const Tensor& y_true, const Tensor& y_pred, int axis) {
    const auto [x, y] = comparable(y_true, y_pred);
    const auto mean = [&](const Tensor& values) { return reduce_mean(values, {.axis = axis}); };
    const Tensor dx = x - expand_dims(mean(x), axis);
    const Tensor dy = y - expand_dims(mean(y), axis);
    bias = mean(x - y);
    true_variance = mean(square(dx));
    predicted_variance = mean(square(dy));
    covariance = mean(dx * dy);
  }

  Tensor bias;
  Tensor true_variance;
  Tensor predicted_variance;
  Tensor covariance;
};

Tensor pearson(const Tensor& y_true, const Tensor& y_pred, const int& axis) {
  const JointMoments m(y_true, y_pred, axis);
  return m.covariance / (sqrt(m.true_variance) * sqrt(m.predicted_variance));
}

Tensor concordance(const Tensor& y_true, const Tensor& y_pred, const int& axis) {
  const JointMoments m(y_true, y_pred, axis);
  return 2 * m.covariance / (m.true_variance + m.predicted_variance + square(m.bias) + backend::epsilon());
}

SampleFunction hamming(HammingMode mode, std::optional<double> threshold) {
  return [=](const Tensor& y_true, const Tensor& y_pred) {
    const auto [labels, predictions] = comparable(y_true, y_pred);
    const Tensor chosen = chosen_classes(predictions, threshold);
    if (mode == HammingMode::multilabel) return reduce_mean(as_scores((labels != 0) != chosen), {.axis = -1});
    return 1 - reduce_sum(as_scores((labels != 0) & chosen), {.axis = -1});
  };
}

}  // namespace

Tensor binary_accuracy(const Tensor& y_true, const Tensor& y_pred, double threshold) {
  const auto [labels, scores] = match_ranks(cast(y_true, float32), cast(y_pred, float32));
  return as_scores(labels == cast(scores > threshold, float32));
}

Tensor sparse_categorical_accuracy(const Tensor& y_true, const Tensor& y_pred) {
  return as_scores(cast(class_numbers(y_true, y_pred), int64) == argmax(y_pred, {.axis = -1}));
}

Tensor categorical_accuracy(const Tensor& y_true, const Tensor& y_pred) {
  return sparse_categorical_accuracy(class_of_one_hot(y_true), y_pred);
}

Tensor sparse_top_k_categorical_accuracy(const Tensor& y_true, const Tensor& y_pred, int k) {
  const Tensor labels = cast(class_numbers(y_true, y_pred), int32);
  const Tensor scores = cast(y_pred, float32);
  if (scores.rank() == 2) return as_scores(in_top_k(labels, scores, k));
  const Tensor rows = reshape(scores, {-1, shape(scores)[-1]});
  return as_scores(reshape(in_top_k(reshape(labels, {-1}), rows, k), shape(labels)));
}

Tensor top_k_categorical_accuracy(const Tensor& y_true, const Tensor& y_pred, int k) {
  return sparse_top_k_categorical_accuracy(class_of_one_hot(y_true), y_pred, k);
}

Tensor mean_squared_error(const Tensor& y_true, const Tensor& y_pred) {
  return losses::mean_squared_error(y_true, y_pred);
}
Tensor mean_absolute_error(const Tensor& y_true, const Tensor& y_pred) {
  return losses::mean_absolute_error(y_true, y_pred);
}
Tensor mean_absolute_percentage_error(const Tensor& y_true, const Tensor& y_pred) {
  return losses::mean_absolute_percentage_error(y_true, y_pred);
}
Tensor binary_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                           const losses::CrossentropyFunctionOptions& options) {
  return losses::binary_crossentropy(y_true, y_pred, options);
}
Tensor categorical_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                const losses::CrossentropyFunctionOptions& options) {
  return losses::categorical_crossentropy(y_true, y_pred, options);
}
Tensor sparse_categorical_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                       const losses::SparseCrossentropyFunctionOptions& options) {
  return losses::sparse_categorical_crossentropy(y_true, y_pred, options);
}

Accuracy::Accuracy(const MetricOptions& options)
    : MeanMetricWrapper(equal_elements, metric_options(options, "accuracy"), {}, kUp) {}
BinaryAccuracy::BinaryAccuracy(const BinaryAccuracyOptions& options)
    : MeanMetricWrapper(
          [above = options.threshold](const Tensor& y, const Tensor& p) { return binary_accuracy(y, p, above); },
          metric_options(options, "binary_accuracy"), arguments(options), kUp) {}
CategoricalAccuracy::CategoricalAccuracy(const MetricOptions& options)
    : MeanMetricWrapper(plain(categorical_accuracy), metric_options(options, "categorical_accuracy"), {}, kUp) {}
SparseCategoricalAccuracy::SparseCategoricalAccuracy(const MetricOptions& options)
    : MeanMetricWrapper(plain(sparse_categorical_accuracy), metric_options(options, "sparse_categorical_accuracy"), {},
                        kUp) {}
TopKCategoricalAccuracy::TopKCategoricalAccuracy(const TopKAccuracyOptions& options)
    : MeanMetricWrapper(
          [k = options.k](const Tensor& y, const Tensor& p) { return top_k_categorical_accuracy(y, p, k); },
          metric_options(options, "top_k_categorical_accuracy"), arguments(options), kUp) {
  require_positive(options.k, "k");
}
SparseTopKCategoricalAccuracy::SparseTopKCategoricalAccuracy(const SparseTopKAccuracyOptions& options)
    : MeanMetricWrapper(with_options(sparse_top_k, options),
                        metric_options(options, "sparse_top_k_categorical_accuracy"), arguments(options), kUp) {
  require_positive(options.k, "k");
}
MeanSquaredError::MeanSquaredError(const MetricOptions& options)
    : MeanMetricWrapper(plain(mean_squared_error), metric_options(options, "mean_squared_error"), {}, kDown) {}
RootMeanSquaredError::RootMeanSquaredError(const MetricOptions& options)
    : MeanMetricWrapper(squared_errors, metric_options(options, "root_mean_squared_error"), {}, kDown) {}
MeanAbsoluteError::MeanAbsoluteError(const MetricOptions& options)
    : MeanMetricWrapper(plain(mean_absolute_error), metric_options(options, "mean_absolute_error"), {}, kDown) {}
MeanAbsolutePercentageError::MeanAbsolutePercentageError(const MetricOptions& options)
    : MeanMetricWrapper(plain(mean_absolute_percentage_error),
                        metric_options(options, "mean_absolute_percentage_error"), {}, kDown) {}
MeanSquaredLogarithmicError::MeanSquaredLogarithmicError(const MetricOptions& options)
    : MeanMetricWrapper(plain(losses::mean_squared_logarithmic_error),
                        metric_options(options, "mean_squared_logarithmic_error"), {}, kDown) {}
LogCoshError::LogCoshError(const MetricOptions& options)
    : MeanMetricWrapper(plain(losses::log_cosh), metric_options(options, "logcosh"), {}, kDown) {}
CosineSimilarity::CosineSimilarity(const SimilarityOptions& options)
    : MeanMetricWrapper(with_options(cosine, options.axis), metric_options(options, "cosine_similarity"),
                        arguments(options), kUp) {}
PearsonCorrelation::PearsonCorrelation(const SimilarityOptions& options)
    : MeanMetricWrapper(with_options(pearson, options.axis), metric_options(options, "pearson_correlation"),
                        arguments(options), kUp) {}
ConcordanceCorrelation::ConcordanceCorrelation(const SimilarityOptions& options)
    : MeanMetricWrapper(with_options(concordance, options.axis), metric_options(options, "concordance_correlation"),
                        arguments(options), kUp) {}
Hinge::Hinge(const MetricOptions& options)
    : MeanMetricWrapper(plain(losses::hinge), metric_options(options, "hinge"), {}, kDown) {}
SquaredHinge::SquaredHinge(const MetricOptions& options)
    : MeanMetricWrapper(plain(losses::squared_hinge), metric_options(options, "squared_hinge"), {}, kDown) {}
CategoricalHinge::CategoricalHinge(const MetricOptions& options)
    : MeanMetricWrapper(plain(losses::categorical_hinge), metric_options(options, "categorical_hinge"), {}, kDown) {}
KLDivergence::KLDivergence(const MetricOptions& options)
    : MeanMetricWrapper(plain(losses::kl_divergence), metric_options(options, "kl_divergence"), {}, kDown) {}
Poisson::Poisson(const MetricOptions& options)
    : MeanMetricWrapper(plain(losses::poisson), metric_options(options, "poisson"), {}, kDown) {}
BinaryCrossentropy::BinaryCrossentropy(const BinaryCrossentropyOptions& options)
    : MeanMetricWrapper(losses::BinaryCrossentropy({options.from_logits, options.label_smoothing}).function(),
                        metric_options(options, "binary_crossentropy"), arguments(options), kDown) {}
CategoricalCrossentropy::CategoricalCrossentropy(const CategoricalCrossentropyOptions& options)
    : MeanMetricWrapper(
          losses::CategoricalCrossentropy({options.from_logits, options.label_smoothing, options.axis}).function(),
          metric_options(options, "categorical_crossentropy"), arguments(options), kDown) {}
SparseCategoricalCrossentropy::SparseCategoricalCrossentropy(const SparseCrossentropyOptions& options)
    : MeanMetricWrapper(with_options<losses::SparseCrossentropyFunctionOptions>(
                            sparse_categorical_crossentropy, {options.from_logits, options.ignore_class, options.axis}),
                        metric_options(options, "sparse_categorical_crossentropy"), arguments(options), kDown) {}
HammingLoss::HammingLoss(HammingMode mode, const HammingLossOptions& options)
    : MeanMetricWrapper(hamming(mode, options.threshold), metric_options(options, "hamming_loss"),
                        arguments(options, "mode", mode), kDown) {}

void RootMeanSquaredError::update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) {
  add(function()(y_true, cast(y_pred, dtype())), sample_weight);
}
Tensor RootMeanSquaredError::result() const { return sqrt(MeanMetricWrapper::result()); }

Handle<Accuracy> accuracy(const MetricOptions& options) { return make<Accuracy>(options); }
Handle<BinaryAccuracy> binary_accuracy(const BinaryAccuracyOptions& options) { return make<BinaryAccuracy>(options); }
Handle<CategoricalAccuracy> categorical_accuracy(const MetricOptions& options) {
  return make<CategoricalAccuracy>(options);
}
Handle<SparseCategoricalAccuracy> sparse_categorical_accuracy(const MetricOptions& options) {
  return make<SparseCategoricalAccuracy>(options);
}
Handle<TopKCategoricalAccuracy> top_k_categorical_accuracy(const TopKAccuracyOptions& options) {
  return make<TopKCategoricalAccuracy>(options);
}
Handle<SparseTopKCategoricalAccuracy> sparse_top_k_categorical_accuracy(const SparseTopKAccuracyOptions& options) {
  return make<SparseTopKCategoricalAccuracy>(options);
}
Handle<MeanSquaredError> mean_squared_error(const MetricOptions& options) { return make<MeanSquaredError>(options); }
Handle<RootMeanSquaredError> root_mean_squared_error(const MetricOptions& options) {
  return make<RootMeanSquaredError>(options);
}
Handle<MeanAbsoluteError> mean_absolute_error(const MetricOptions& options) { return make<MeanAbsoluteError>(options); }
Handle<MeanAbsolutePercentageError> mean_absolute_percentage_error(const MetricOptions& options) {
  return make<MeanAbsolutePercentageError>(options);
}
Handle<MeanSquaredLogarithmicError> mean_squared_logarithmic_error(const MetricOptions& options) {
  return make<MeanSquaredLogarithmicError>(options);
}
Handle<LogCoshError> log_cosh_error(const MetricOptions& options) { return make<LogCoshError>(options); }
Handle<CosineSimilarity> cosine_similarity(const SimilarityOptions& options) { return make<CosineSimilarity>(options); }
Handle<PearsonCorrelation> pearson_correlation(const SimilarityOptions& options) {
  return make<PearsonCorrelation>(options);
}
Handle<ConcordanceCorrelation> concordance_correlation(const SimilarityOptions& options) {
  return make<ConcordanceCorrelation>(options);
}
Handle<Hinge> hinge(const MetricOptions& options) { return make<Hinge>(options); }
Handle<SquaredHinge> squared_hinge(const MetricOptions& options) { return make<SquaredHinge>(options); }
Handle<CategoricalHinge> categorical_hinge(const MetricOptions& options) { return make<CategoricalHinge>(options); }
Handle<KLDivergence> kl_divergence(const MetricOptions& options) { return make<KLDivergence>(options); }
Handle<Poisson> poisson(const MetricOptions& options) { return make<Poisson>(options); }
Handle<BinaryCrossentropy> binary_crossentropy(const BinaryCrossentropyOptions& options) {
  return make<BinaryCrossentropy>(options);
}
Handle<CategoricalCrossentropy> categorical_crossentropy(const CategoricalCrossentropyOptions& options) {
  return make<CategoricalCrossentropy>(options);
}
Handle<SparseCategoricalCrossentropy> sparse_categorical_crossentropy(const SparseCrossentropyOptions& options) {
  return make<SparseCategoricalCrossentropy>(options);
}
Handle<HammingLoss> hamming_loss(HammingMode mode, const HammingLossOptions& options) {
  return make<HammingLoss>(mode, options);
}

}  // namespace tfcpp::keras::metrics
