#include "tfcpp/keras/metrics/scores.h"

#include <numeric>

#include "keras/metrics/family.h"
#include "keras/support/checks.h"
#include "keras/support/tensors.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/segment.h"

namespace tfcpp::keras::metrics {
namespace {

ClassIds every_class(int num_classes) {
  ClassIds ids(require_positive(num_classes, "num_classes"));
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

IoUOptions with_one_hot_labels(const OneHotIoUOptions& options) {
  return {options.name, options.dtype, options.ignore_class, false, options.sparse_y_pred, options.axis};
}

}  // namespace

FBetaScore::FBetaScore(const FBetaScoreOptions& options) : FBetaScore(options, "fbeta_score", arguments(options)) {}

FBetaScore::FBetaScore(const FBetaScoreOptions& options, const char* default_name, Arguments arguments)
    : Metric(metric_options(options, default_name), std::move(arguments)), options_(options) {
  require_positive(options.beta, "beta");
  if (options.threshold) require_fraction(require_positive(*options.threshold, "threshold"), "threshold");
}

F1Score::F1Score(const F1ScoreOptions& options)
    : FBetaScore({options.average, 1, options.threshold, options.name, options.dtype}, "f1_score", arguments(options)) {
}

void FBetaScore::update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) {
  const auto [labels, scores] = comparable(y_true, cast(y_pred, dtype()));
  require_same_shape(*this, labels, scores);
  const bool pooled = options_.average == AverageSet::micro;
  const std::int64_t classes =
      column_count(*this, scores, pooled || variables().empty() ? -1 : variables()[0].shape()[0]);
  if (variables().empty()) {
    for (const char* name : {"true_positives", "false_positives", "false_negatives", "intermediate_weights"})
      add_variable(pooled ? Shape() : Shape{classes}, {.name = name});
  }
  const Tensor chosen = cast(chosen_classes(scores, options_.threshold), dtype());
  const Tensor weights = element_weights(sample_weight, scores);
  const std::array terms{chosen * labels, chosen * (1 - labels), (1 - chosen) * labels, labels};
  for (std::size_t i = 0; i < terms.size(); ++i)
    variables()[i].assign_add(reduce_sum(terms[i] * weights, {.axis = pooled ? Axes() : Axes(0)}));
}

Tensor FBetaScore::result() const {
  if (variables().empty()) throw_no_batch_yet(*this);
  const auto ratio = [](const Tensor& part, const Tensor& whole) { return part / (whole + backend::epsilon()); };
  const Tensor hits = variables()[0];
  const Tensor precision = ratio(hits, hits + variables()[1]);
  const Tensor recall = ratio(hits, hits + variables()[2]);
  const double weight = options_.beta * options_.beta;
  Tensor scores = (1 + weight) * ratio(precision * recall, weight * precision + recall);
  if (!options_.average) return scores;
  if (*options_.average != AverageSet::weighted) return reduce_mean(scores);
  const Tensor support = variables()[3];
  return reduce_sum(scores * ratio(support, reduce_sum(support)));
}

R2Score::R2Score(const R2ScoreOptions& options)
    : Metric(metric_options(options, "r2_score"), arguments(options)), options_(options) {
  require_non_negative(options.num_regressors, "num_regressors");
  add_variable({}, {.name = "num_samples"});
}

void R2Score::update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) {
  const auto [labels, predictions] = comparable(y_true, cast(y_pred, dtype()));
  require_same_shape(*this, labels, predictions);
  const bool first = variables().size() == 1;
  const std::int64_t outputs = column_count(*this, predictions, first ? -1 : variables()[1].shape()[0]);
  if (first) {
    for (const char* name : {"squared_sum", "sum", "residual", "count"}) add_variable({outputs}, {.name = name});
  }
  const Tensor weights = element_weights(sample_weight, predictions);
  const std::array terms{square(labels) * weights, labels * weights, square(labels - predictions) * weights, weights};
  variables()[0].assign_add(cast(size(labels), dtype()));
  for (std::size_t i = 0; i < terms.size(); ++i) variables()[i + 1].assign_add(reduce_sum(terms[i], {.axis = 0}));
}

Tensor R2Score::result() const {
  if (variables().size() == 1) throw_no_batch_yet(*this);
  const auto [samples, squares, sum, residual, count] =
      std::array<Tensor, 5>{variables()[0], variables()[1], variables()[2], variables()[3], variables()[4]};
  const Tensor spread = squares - sum * (sum / count);
  Tensor score = 1 - residual / spread;
  score = where(is_inf(score), 0, score);
  if (options_.class_aggregation) {
    score = *options_.class_aggregation == AggregationSet::uniform_average
                ? reduce_mean(score)
                : reduce_sum(spread * score) / reduce_sum(spread);
  }
  if (options_.num_regressors == 0) return score;
  const Tensor freedom = samples - options_.num_regressors - 1;
  return where(freedom > 0, 1 - (1 - score) * (samples - 1) / freedom, score);
}

IoU::IoU(int num_classes, const ClassIds& target_class_ids, const IoUOptions& options)
    : IoU(num_classes, target_class_ids, options,
          arguments(options, "num_classes", num_classes, "target_class_ids", target_class_ids)) {}

IoU::IoU(int num_classes, ClassIds target_class_ids, const IoUOptions& options, Arguments arguments)
    : Metric({options.name, options.dtype == invalid ? int64 : options.dtype}, std::move(arguments)),
      targets_(std::move(target_class_ids)),
      options_(options),
      matrix_(add_variable({require_positive(num_classes, "num_classes"), num_classes},
                           {.dtype = is_floating(dtype()) ? dtype() : float64, .name = "total_confusion_matrix"})) {
  if (targets_.empty()) throw InvalidArgumentError("Expected at least one of target_class_ids, got none");
  for (const std::int64_t id : targets_) {
    if (id < 0 || id >= num_classes)
      throw InvalidArgumentError("Expected target_class_ids from 0 to ", num_classes - 1, ", got ", id);
  }
}

void IoU::update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) {
  const auto numbers = [&](const Tensor& y, bool sparse) {
    return sparse ? cast(y, int64) : argmax(y, {.axis = options_.axis});
  };
  const auto [actual, predicted] =
      match_ranks(numbers(y_true, options_.sparse_y_true), numbers(y_pred, options_.sparse_y_pred));
  require_same_shape(*this, actual, predicted);
  const std::int64_t classes = matrix_.shape()[0];
  Tensor counted = (minimum(actual, predicted) >= 0) & (maximum(actual, predicted) < classes);
  if (options_.ignore_class) counted = counted & (actual != *options_.ignore_class);
  // A negative segment is dropped.
  const Tensor cells = where(counted, actual * classes + predicted, -1);
  const Tensor weights = element_weights(sample_weight, cast(cells, matrix_.dtype()));
  matrix_.assign_add(reshape(unsorted_segment_sum(weights, cells, classes * classes), matrix_.shape()));
}

Tensor IoU::result() const {
  const Tensor matrix = matrix_;
  const Tensor targets = constant(targets_, {.dtype = int64});
  const Tensor shared = gather(reshape(matrix, {-1}), targets * (matrix.shape()[0] + 1));
  const Tensor joint = gather(reduce_sum(matrix, {.axis = 0}) + reduce_sum(matrix, {.axis = 1}), targets) - shared;
  const Tensor occurring = reduce_sum(cast(joint > 0, matrix.dtype()));
  return cast(divide_no_nan(reduce_sum(divide_no_nan(shared, joint)), occurring), float32);
}

MeanIoU::MeanIoU(int num_classes, const IoUOptions& options)
    : IoU(num_classes, every_class(num_classes), options, arguments(options, "num_classes", num_classes)) {}

OneHotIoU::OneHotIoU(int num_classes, const ClassIds& target_class_ids, const OneHotIoUOptions& options)
    : IoU(num_classes, target_class_ids, with_one_hot_labels(options),
          arguments(options, "num_classes", num_classes, "target_class_ids", target_class_ids)) {}

OneHotMeanIoU::OneHotMeanIoU(int num_classes, const OneHotIoUOptions& options)
    : IoU(num_classes, every_class(num_classes), with_one_hot_labels(options),
          arguments(options, "num_classes", num_classes)) {}

BinaryIoU::BinaryIoU(const BinaryIoUOptions& options)
    : IoU(2, options.target_class_ids, {options.name, options.dtype}, arguments(options)),
      threshold_(options.threshold) {}

void BinaryIoU::update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) {
  IoU::update_state(y_true, cast(y_pred, float32) >= threshold_, sample_weight);
}

Handle<FBetaScore> fbeta_score(const FBetaScoreOptions& options) { return make<FBetaScore>(options); }
Handle<F1Score> f1_score(const F1ScoreOptions& options) { return make<F1Score>(options); }
Handle<R2Score> r2_score(const R2ScoreOptions& options) { return make<R2Score>(options); }
Handle<BinaryIoU> binary_iou(const BinaryIoUOptions& options) { return make<BinaryIoU>(options); }
Handle<IoU> iou(int num_classes, const ClassIds& target_class_ids, const IoUOptions& options) {
  return make<IoU>(num_classes, target_class_ids, options);
}
Handle<MeanIoU> mean_iou(int num_classes, const IoUOptions& options) { return make<MeanIoU>(num_classes, options); }
Handle<OneHotIoU> one_hot_iou(int num_classes, const ClassIds& target_class_ids, const OneHotIoUOptions& options) {
  return make<OneHotIoU>(num_classes, target_class_ids, options);
}
Handle<OneHotMeanIoU> one_hot_mean_iou(int num_classes, const OneHotIoUOptions& options) {
  return make<OneHotMeanIoU>(num_classes, options);
}

}  // namespace tfcpp::keras::metrics
