#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tfcpp/keras/losses.h"
#include "tfcpp/keras/metric.h"

/// The metrics that are the mean of a score. Given options, a name here makes a metric. Given labels and predictions,
/// it returns the scores. `losses` has more such functions.
namespace tfcpp::keras::metrics {

// Accuracies.

/// How often predictions equal labels. The string "accuracy" means one of the next three instead.
struct Accuracy : MeanMetricWrapper {
  explicit Accuracy(const MetricOptions& options = {});
};
Handle<Accuracy> accuracy(const MetricOptions& options = {});

struct BinaryAccuracyOptions {
  std::string name{};
  DType dtype = invalid;
  double threshold = 0.5;
};
struct BinaryAccuracy : MeanMetricWrapper {
  explicit BinaryAccuracy(const BinaryAccuracyOptions& options = {});
};
Handle<BinaryAccuracy> binary_accuracy(const BinaryAccuracyOptions& options = {});
Tensor binary_accuracy(const Tensor& y_true, const Tensor& y_pred, double threshold = 0.5);

struct CategoricalAccuracy : MeanMetricWrapper {
  explicit CategoricalAccuracy(const MetricOptions& options = {});
};
Handle<CategoricalAccuracy> categorical_accuracy(const MetricOptions& options = {});
Tensor categorical_accuracy(const Tensor& y_true, const Tensor& y_pred);

struct SparseCategoricalAccuracy : MeanMetricWrapper {
  explicit SparseCategoricalAccuracy(const MetricOptions& options = {});
};
Handle<SparseCategoricalAccuracy> sparse_categorical_accuracy(const MetricOptions& options = {});
Tensor sparse_categorical_accuracy(const Tensor& y_true, const Tensor& y_pred);

struct TopKAccuracyOptions {
  int k = 5;
  std::string name{};
  DType dtype = invalid;
};
struct TopKCategoricalAccuracy : MeanMetricWrapper {
  explicit TopKCategoricalAccuracy(const TopKAccuracyOptions& options = {});
};
Handle<TopKCategoricalAccuracy> top_k_categorical_accuracy(const TopKAccuracyOptions& options = {});
Tensor top_k_categorical_accuracy(const Tensor& y_true, const Tensor& y_pred, int k = 5);

struct SparseTopKAccuracyOptions {
  int k = 5;
  std::string name{};
  DType dtype = invalid;
  /// Whether the predictions are class numbers, the best first, rather than scores.
  bool from_sorted_ids = false;
};
struct SparseTopKCategoricalAccuracy : MeanMetricWrapper {
  explicit SparseTopKCategoricalAccuracy(const SparseTopKAccuracyOptions& options = {});
};
Handle<SparseTopKCategoricalAccuracy> sparse_top_k_categorical_accuracy(const SparseTopKAccuracyOptions& options = {});
Tensor sparse_top_k_categorical_accuracy(const Tensor& y_true, const Tensor& y_pred, int k = 5);

// Regression.

struct MeanSquaredError : MeanMetricWrapper {
  explicit MeanSquaredError(const MetricOptions& options = {});
};
Handle<MeanSquaredError> mean_squared_error(const MetricOptions& options = {});
Tensor mean_squared_error(const Tensor& y_true, const Tensor& y_pred);

/// As in Python, it counts masked predictions too.
struct RootMeanSquaredError : MeanMetricWrapper {
  explicit RootMeanSquaredError(const MetricOptions& options = {});
  void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {}) override;
  Tensor result() const override;
};
Handle<RootMeanSquaredError> root_mean_squared_error(const MetricOptions& options = {});

struct MeanAbsoluteError : MeanMetricWrapper {
  explicit MeanAbsoluteError(const MetricOptions& options = {});
};
Handle<MeanAbsoluteError> mean_absolute_error(const MetricOptions& options = {});
Tensor mean_absolute_error(const Tensor& y_true, const Tensor& y_pred);

struct MeanAbsolutePercentageError : MeanMetricWrapper {
  explicit MeanAbsolutePercentageError(const MetricOptions& options = {});
};
Handle<MeanAbsolutePercentageError> mean_absolute_percentage_error(const MetricOptions& options = {});
Tensor mean_absolute_percentage_error(const Tensor& y_true, const Tensor& y_pred);

struct MeanSquaredLogarithmicError : MeanMetricWrapper {
  explicit MeanSquaredLogarithmicError(const MetricOptions& options = {});
};
Handle<MeanSquaredLogarithmicError> mean_squared_logarithmic_error(const MetricOptions& options = {});

struct LogCoshError : MeanMetricWrapper {
  explicit LogCoshError(const MetricOptions& options = {});
};
Handle<LogCoshError> log_cosh_error(const MetricOptions& options = {});

struct SimilarityOptions {
  std::string name{};
  DType dtype = invalid;
  int axis = -1;
};
struct CosineSimilarity : MeanMetricWrapper {
  explicit CosineSimilarity(const SimilarityOptions& options = {});
};
Handle<CosineSimilarity> cosine_similarity(const SimilarityOptions& options = {});

struct PearsonCorrelation : MeanMetricWrapper {
  explicit PearsonCorrelation(const SimilarityOptions& options = {});
};
Handle<PearsonCorrelation> pearson_correlation(const SimilarityOptions& options = {});

struct ConcordanceCorrelation : MeanMetricWrapper {
  explicit ConcordanceCorrelation(const SimilarityOptions& options = {});
};
Handle<ConcordanceCorrelation> concordance_correlation(const SimilarityOptions& options = {});

// Margins.

struct Hinge : MeanMetricWrapper {
  explicit Hinge(const MetricOptions& options = {});
};
Handle<Hinge> hinge(const MetricOptions& options = {});

struct SquaredHinge : MeanMetricWrapper {
  explicit SquaredHinge(const MetricOptions& options = {});
};
Handle<SquaredHinge> squared_hinge(const MetricOptions& options = {});

struct CategoricalHinge : MeanMetricWrapper {
  explicit CategoricalHinge(const MetricOptions& options = {});
};
Handle<CategoricalHinge> categorical_hinge(const MetricOptions& options = {});

// Probabilities.

struct KLDivergence : MeanMetricWrapper {
  explicit KLDivergence(const MetricOptions& options = {});
};
Handle<KLDivergence> kl_divergence(const MetricOptions& options = {});

struct Poisson : MeanMetricWrapper {
  explicit Poisson(const MetricOptions& options = {});
};
Handle<Poisson> poisson(const MetricOptions& options = {});

struct BinaryCrossentropyOptions {
  std::string name{};
  DType dtype = invalid;
  bool from_logits = false;
  double label_smoothing = 0;
};
struct BinaryCrossentropy : MeanMetricWrapper {
  explicit BinaryCrossentropy(const BinaryCrossentropyOptions& options = {});
};
Handle<BinaryCrossentropy> binary_crossentropy(const BinaryCrossentropyOptions& options = {});
Tensor binary_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                           const losses::CrossentropyFunctionOptions& options = {});

struct CategoricalCrossentropyOptions {
  std::string name{};
  DType dtype = invalid;
  bool from_logits = false;
  double label_smoothing = 0;
  int axis = -1;
};
struct CategoricalCrossentropy : MeanMetricWrapper {
  explicit CategoricalCrossentropy(const CategoricalCrossentropyOptions& options = {});
};
Handle<CategoricalCrossentropy> categorical_crossentropy(const CategoricalCrossentropyOptions& options = {});
Tensor categorical_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                const losses::CrossentropyFunctionOptions& options = {});

struct SparseCrossentropyOptions {
  std::string name{};
  DType dtype = invalid;
  bool from_logits = false;
  /// As in Python, its samples score 0, and leave the count only if there are weights or a mask.
  std::optional<std::int64_t> ignore_class{};
  int axis = -1;
};
struct SparseCategoricalCrossentropy : MeanMetricWrapper {
  explicit SparseCategoricalCrossentropy(const SparseCrossentropyOptions& options = {});
};
Handle<SparseCategoricalCrossentropy> sparse_categorical_crossentropy(const SparseCrossentropyOptions& options = {});
Tensor sparse_categorical_crossentropy(const Tensor& y_true, const Tensor& y_pred,
                                       const losses::SparseCrossentropyFunctionOptions& options = {});

struct HammingModeSet {
  enum Value : std::uint8_t { multiclass, multilabel };
  static constexpr std::array<std::string_view, 2> names{"multiclass", "multilabel"};
  static constexpr std::string_view what = "mode";
};
using HammingMode = Choice<HammingModeSet>;
struct HammingLossOptions {
  std::string name{};
  /// Unset, the greatest prediction of each sample is its class.
  std::optional<double> threshold{};
  DType dtype = invalid;
};
/// TensorFlow Addons' share of wrong samples or labels. Keras cannot load it.
struct HammingLoss : MeanMetricWrapper {
  explicit HammingLoss(HammingMode mode, const HammingLossOptions& options = {});
};
Handle<HammingLoss> hamming_loss(HammingMode mode, const HammingLossOptions& options = {});

}  // namespace tfcpp::keras::metrics
