#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tfcpp/keras/metric.h"
#include "tfcpp/keras/numbers.h"

namespace tfcpp::keras::metrics {

/// The base of the metrics that count true and false positives and negatives. A prediction is positive above a
/// threshold, and a label unless it is 0. As in Python, masked predictions count too.
class ConfusionMetric : public Metric {
 public:
  struct Setup;

  void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {}) override;
  Tensor result() const override;
  Direction direction() const override;

 protected:
  ConfusionMetric(const MetricOptions& options, Arguments arguments, Setup setup);

 private:
  void add_counts(const Shape& shape);

  std::shared_ptr<const Setup> setup_;
};

struct CountOptions {
  /// By default, 0.5. With several, the result has a value for each.
  Numbers thresholds{};
  std::string name{};
  DType dtype = invalid;
};
struct TruePositives : ConfusionMetric {
  explicit TruePositives(const CountOptions& options = {});
};
Handle<TruePositives> true_positives(const CountOptions& options = {});

struct FalsePositives : ConfusionMetric {
  explicit FalsePositives(const CountOptions& options = {});
};
Handle<FalsePositives> false_positives(const CountOptions& options = {});

struct TrueNegatives : ConfusionMetric {
  explicit TrueNegatives(const CountOptions& options = {});
};
Handle<TrueNegatives> true_negatives(const CountOptions& options = {});

struct FalseNegatives : ConfusionMetric {
  explicit FalseNegatives(const CountOptions& options = {});
};
Handle<FalseNegatives> false_negatives(const CountOptions& options = {});

struct PrecisionOptions {
  /// By default, 0.5, or none with `top_k`. With several, the result has a value for each.
  Numbers thresholds{};
  /// Only so many predictions of a sample, the greatest, can be positive.
  std::optional<int> top_k{};
  /// The only class that counts.
  std::optional<int> class_id{};
  std::string name{};
  DType dtype = invalid;
};
struct Precision : ConfusionMetric {
  explicit Precision(const PrecisionOptions& options = {});
};
Handle<Precision> precision(const PrecisionOptions& options = {});

using RecallOptions = PrecisionOptions;
struct Recall : ConfusionMetric {
  explicit Recall(const RecallOptions& options = {});
};
Handle<Recall> recall(const RecallOptions& options = {});

// Each of these four is the best of one rate, among the thresholds where another is at least as given.
struct TradeOffOptions {
  int num_thresholds = 200;
  std::optional<int> class_id{};
  std::string name{};
  DType dtype = invalid;
};
struct PrecisionAtRecall : ConfusionMetric {
  explicit PrecisionAtRecall(double recall, const TradeOffOptions& options = {});
};
Handle<PrecisionAtRecall> precision_at_recall(double recall, const TradeOffOptions& options = {});

struct RecallAtPrecision : ConfusionMetric {
  explicit RecallAtPrecision(double precision, const TradeOffOptions& options = {});
};
Handle<RecallAtPrecision> recall_at_precision(double precision, const TradeOffOptions& options = {});

struct SensitivityAtSpecificity : ConfusionMetric {
  explicit SensitivityAtSpecificity(double specificity, const TradeOffOptions& options = {});
};
Handle<SensitivityAtSpecificity> sensitivity_at_specificity(double specificity, const TradeOffOptions& options = {});

struct SpecificityAtSensitivity : ConfusionMetric {
  explicit SpecificityAtSensitivity(double sensitivity, const TradeOffOptions& options = {});
};
Handle<SpecificityAtSensitivity> specificity_at_sensitivity(double sensitivity, const TradeOffOptions& options = {});

struct CurveSet {
  enum Value : std::uint8_t { roc, pr, prgain };
  static constexpr std::array<std::string_view, 3> names{"ROC", "PR", "PRGAIN"};
  static constexpr std::string_view what = "curve";
};
struct SummationSet {
  enum Value : std::uint8_t { interpolation, minoring, majoring };
  static constexpr std::array<std::string_view, 3> names{"interpolation", "minoring", "majoring"};
  static constexpr std::string_view what = "summation_method";
};
struct AUCOptions {
  int num_thresholds = 200;
  Choice<CurveSet> curve = CurveSet::roc;
  Choice<SummationSet> summation_method = SummationSet::interpolation;
  std::string name{};
  DType dtype = invalid;
  /// In place of `num_thresholds` evenly spaced ones.
  Numbers thresholds{};
  /// Whether each column has its own curve. Their areas are averaged.
  bool multi_label = false;
  /// Unset, the first batch tells.
  std::optional<int> num_labels{};
  Numbers label_weights{};
  bool from_logits = false;
};
/// The area under a curve.
struct AUC : ConfusionMetric {
  explicit AUC(const AUCOptions& options = {});
};
Handle<AUC> auc(const AUCOptions& options = {});

}  // namespace tfcpp::keras::metrics
