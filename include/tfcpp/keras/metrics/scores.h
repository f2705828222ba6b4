#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/keras/metric.h"

/// The metrics that keep totals for each class or output. As in Python, masked predictions count too.
namespace tfcpp::keras::metrics {

struct AverageSet {
  enum Value : std::uint8_t { micro, macro, weighted };
  static constexpr std::array<std::string_view, 3> names{"micro", "macro", "weighted"};
  static constexpr std::string_view what = "average";
};
struct FBetaScoreOptions {
  /// Unset, the result has a score for each class.
  std::optional<Choice<AverageSet>> average{};
  /// How many times more recall matters than precision.
  double beta = 1;
  /// Unset, the greatest prediction of each sample is its class.
  std::optional<double> threshold{};
  std::string name{};
  DType dtype = invalid;
};
/// For labels and predictions of shape (batch, classes).
class FBetaScore : public Metric {
 public:
  explicit FBetaScore(const FBetaScoreOptions& options = {});

  void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {}) override;
  Tensor result() const override;
  Direction direction() const override { return Direction::up; }

 protected:
  FBetaScore(const FBetaScoreOptions& options, const char* default_name, Arguments arguments);

 private:
  FBetaScoreOptions options_;
};
Handle<FBetaScore> fbeta_score(const FBetaScoreOptions& options = {});

struct F1ScoreOptions {
  std::optional<Choice<AverageSet>> average{};
  std::optional<double> threshold{};
  std::string name{};
  DType dtype = invalid;
};
struct F1Score : FBetaScore {
  explicit F1Score(const F1ScoreOptions& options = {});
};
Handle<F1Score> f1_score(const F1ScoreOptions& options = {});

struct AggregationSet {
  enum Value : std::uint8_t { uniform_average, variance_weighted_average };
  static constexpr std::array<std::string_view, 2> names{"uniform_average", "variance_weighted_average"};
  static constexpr std::string_view what = "class_aggregation";
};
struct R2ScoreOptions {
  /// With `std::nullopt`, the result has a score for each output.
  std::optional<Choice<AggregationSet>> class_aggregation = AggregationSet::uniform_average;
  /// Above 0, the score is adjusted for so many, once there are enough samples.
  int num_regressors = 0;
  std::string name{};
  DType dtype = invalid;
};
/// The coefficient of determination, for labels and predictions of shape (batch, outputs).
class R2Score : public Metric {
 public:
  explicit R2Score(const R2ScoreOptions& options = {});

  void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {}) override;
  Tensor result() const override;
  Direction direction() const override { return Direction::up; }

 private:
  R2ScoreOptions options_;
};
Handle<R2Score> r2_score(const R2ScoreOptions& options = {});

using ClassIds = std::vector<std::int64_t>;

struct IoUOptions {
  std::string name{};
  /// By default, int64. With an integer dtype the counts are float64, so weights keep their fractions.
  DType dtype = invalid;
  std::optional<std::int64_t> ignore_class{};
  /// Whether these are class numbers, rather than scores along `axis`.
  bool sparse_y_true = true;
  bool sparse_y_pred = true;
  int axis = -1;
};
/// Intersection over union, averaged over those of the target classes that occur. A class number out of range does not
/// count.
class IoU : public Metric {
 public:
  IoU(int num_classes, const ClassIds& target_class_ids, const IoUOptions& options = {});

  void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {}) override;
  Tensor result() const override;
  Direction direction() const override { return Direction::up; }

 protected:
  IoU(int num_classes, ClassIds target_class_ids, const IoUOptions& options, Arguments arguments);

 private:
  ClassIds targets_;
  IoUOptions options_;
  Variable matrix_;
};
Handle<IoU> iou(int num_classes, const ClassIds& target_class_ids, const IoUOptions& options = {});

/// Every class is a target.
struct MeanIoU : IoU {
  explicit MeanIoU(int num_classes, const IoUOptions& options = {});
};
Handle<MeanIoU> mean_iou(int num_classes, const IoUOptions& options = {});

struct OneHotIoUOptions {
  std::string name{};
  DType dtype = invalid;
  std::optional<std::int64_t> ignore_class{};
  bool sparse_y_pred = false;
  int axis = -1;
};
struct OneHotIoU : IoU {
  OneHotIoU(int num_classes, const ClassIds& target_class_ids, const OneHotIoUOptions& options = {});
};
Handle<OneHotIoU> one_hot_iou(int num_classes, const ClassIds& target_class_ids, const OneHotIoUOptions& options = {});

struct OneHotMeanIoU : IoU {
  explicit OneHotMeanIoU(int num_classes, const OneHotIoUOptions& options = {});
};
Handle<OneHotMeanIoU> one_hot_mean_iou(int num_classes, const OneHotIoUOptions& options = {});

struct BinaryIoUOptions {
  ClassIds target_class_ids{0, 1};
  /// The least prediction of class 1.
  double threshold = 0.5;
  std::string name{};
  DType dtype = invalid;
};
class BinaryIoU : public IoU {
 public:
  explicit BinaryIoU(const BinaryIoUOptions& options = {});

  void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight = {}) override;

 private:
  double threshold_;
};
Handle<BinaryIoU> binary_iou(const BinaryIoUOptions& options = {});

}  // namespace tfcpp::keras::metrics
