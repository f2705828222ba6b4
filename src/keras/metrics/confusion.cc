#include "tfcpp/keras/metrics/confusion.h"

#include <algorithm>

#include "keras/metrics/family.h"
#include "keras/support/checks.h"
#include "keras/support/tensors.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/segment.h"
#include "tfcpp/ops/sort.h"
#include "tfcpp/ops/statistics.h"

namespace tfcpp::keras::metrics {
namespace {

/// Each has a row for each threshold.
struct Counts {
  Tensor tp, fp, tn, fn;
};

struct Cell {
  Tensor Counts::* count;
  const char* name;
};
constexpr Cell kTp{&Counts::tp, "true_positives"};
constexpr Cell kFp{&Counts::fp, "false_positives"};
constexpr Cell kTn{&Counts::tn, "true_negatives"};
constexpr Cell kFn{&Counts::fn, "false_negatives"};

/// What a prediction becomes when it is not among the `top_k`. It is above no threshold.
constexpr double kDropped = -1e10;

}  // namespace

struct ConfusionMetric::Setup {
  std::vector<Cell> cells;  // One for each variable.
  std::function<Tensor(const Counts&)> result;
  std::vector<double> thresholds;
  bool evenly_spaced = false;  // From 0 to 1.
  std::optional<int> top_k{};
  std::optional<int> class_id{};
  bool from_logits = false;
  bool multi_label = false;
  std::optional<int> num_labels{};
  Numbers label_weights{};  // Of the counts.
};

namespace {

using Setup = ConfusionMetric::Setup;
using Rate = Tensor (*)(const Counts&);

Tensor share(const Tensor& part, const Tensor& rest) { return divide_no_nan(part, part + rest); }
Tensor precision_rate(const Counts& c) { return share(c.tp, c.fp); }
Tensor recall_rate(const Counts& c) { return share(c.tp, c.fn); }
Tensor specificity_rate(const Counts& c) { return share(c.tn, c.fp); }

Tensor vector_of(const std::vector<double>& values, DType dtype) { return cast(Tensor::copy_of(values), dtype); }

// Both ways to count take matrices with a column for each label: the predictions, and the weights of the positive and
// of the negative labels.

Counts count_by_comparing(const Tensor& scores, const Tensor& positives, const Tensor& negatives, const Setup& setup) {
  const Tensor above = scores > reshape(vector_of(setup.thresholds, scores.dtype()), {-1, 1, 1});
  const auto total = [](const Tensor& x) { return reduce_sum(x, {.axis = 1}); };
  return {total(where(above, positives, 0)), total(where(above, negatives, 0)), total(where(above, 0, negatives)),
          total(where(above, 0, positives))};
}

/// Takes time for the samples plus the thresholds, rather than for their product.
Counts count_in_buckets(const Tensor& scores, const Tensor& positives, const Tensor& negatives, const Setup& setup) {
  const auto thresholds = static_cast<int>(setup.thresholds.size());
  const auto labels = static_cast<int>(scores.shape()[1]);
  const Tensor passed = where(scores > 0, ceil(minimum(scores, 1) * (thresholds - 1)), setup.thresholds[0] < 0 ? 1 : 0);
  const Tensor buckets = cast(passed, int32) * labels + range(labels);
  const auto split = [&](const Tensor& weights) {
    const Tensor sums =
        reshape(unsorted_segment_sum(weights, buckets, (thresholds + 1) * labels), {thresholds + 1, labels});
    return std::pair(cumsum(sums[slice(1, none)], {.reverse = true}), cumsum(sums[slice(0, -1)]));
  };
  const auto [tp, fn] = split(positives);
  const auto [fp, tn] = split(negatives);
  return {tp, fp, tn, fn};
}

std::vector<double> checked_thresholds(const Numbers& given, double fallback) {
  for (const double threshold : given.list()) require_fraction(threshold, "each threshold");
  return given.empty() ? std::vector{fallback} : given.list();
}

std::vector<double> from_0_to_1(int count) {
  std::vector<double> thresholds(count);
  for (int i = 0; i < count; ++i) thresholds[i] = static_cast<double>(i) / (count - 1);
  return thresholds;
}

Tensor scalar_if_one(const Tensor& values) { return values.shape()[0] == 1 ? values[0] : values; }

Setup counting(const Cell& cell, const CountOptions& options) {
  return {{{cell.count, "accumulator"}},
          [cell](const Counts& c) { return scalar_if_one(c.*cell.count); },
          checked_thresholds(options.thresholds, 0.5)};
}

Setup rating(Rate rate, const Cell& mistakes, const PrecisionOptions& options) {
  if (options.top_k) require_positive(*options.top_k, "top_k");
  return {.cells = {kTp, mistakes},
          .result = [rate](const Counts& c) { return scalar_if_one(rate(c)); },
          .thresholds = checked_thresholds(options.thresholds, options.top_k ? kDropped : 0.5),
          .top_k = options.top_k,
          .class_id = options.class_id};
}

Setup trading(Rate best, Rate bounded, double least, const TradeOffOptions& options) {
  const bool several = require_positive(options.num_thresholds, "num_thresholds") > 1;
  return {.cells = {kTp, kFp, kTn, kFn},
          .result = [=](const Counts& c) { return reduce_max(where(bounded(c) >= least, best(c), 0)); },
          .thresholds = several ? from_0_to_1(options.num_thresholds) : std::vector{0.5},
          .evenly_spaced = several,
          .class_id = options.class_id};
}

// The values at the lower and at the upper threshold of each strip under a curve.
Tensor lower(const Tensor& x) { return x[slice(0, -1)]; }
Tensor upper(const Tensor& x) { return x[slice(1, none)]; }

/// Precision is not linear between thresholds, but true and predicted positives are taken to be (Davis and Goadrich,
/// 2006), which integrates to a logarithm.
Tensor interpolated_pr_strips(const Counts& c) {
  const Tensor predicted = c.tp + c.fp;
  const Tensor gained = lower(c.tp) - upper(c.tp);
  const Tensor slope = divide_no_nan(gained, maximum(lower(predicted) - upper(predicted), 0));
  const Tensor intercept = upper(c.tp) - slope * upper(predicted);
  const Tensor growth = where((lower(predicted) > 0) & (upper(predicted) > 0), lower(predicted) / upper(predicted), 1);
  return divide_no_nan(slope * (gained + intercept * log(growth)), maximum(upper(c.tp + c.fn), 0));
}

std::pair<Tensor, Tensor> curve_points(const Counts& c, CurveSet::Value curve) {
  if (curve == CurveSet::roc) return {share(c.fp, c.tn), recall_rate(c)};
  if (curve == CurveSet::pr) return {recall_rate(c), precision_rate(c)};
  const Tensor odds = divide_no_nan(c.tp + c.fn, c.tn + c.fp);
  const auto gain = [&](const Tensor& mistakes) { return 1 - odds * divide_no_nan(mistakes, c.tp); };
  return {where(c.tp == 0, 0, maximum(gain(c.fn), 0)), gain(c.fp)};
}

Tensor strips(const Counts& c, const AUCOptions& options) {
  const SummationSet::Value method = options.summation_method;
  if (options.curve == CurveSet::pr && method == SummationSet::interpolation) return interpolated_pr_strips(c);
  const auto [x, y] = curve_points(c, options.curve);
  const Tensor widths = lower(x) - upper(x);
  if (method == SummationSet::interpolation) return widths * (lower(y) + upper(y)) / 2;
  return widths * (method == SummationSet::minoring ? minimum(lower(y), upper(y)) : maximum(lower(y), upper(y)));
}

Tensor area(const AUCOptions& options, const Counts& c) {
  Tensor areas = reduce_sum(strips(c, options), {.axis = 0});
  if (!options.multi_label) return areas;
  if (options.label_weights.empty()) return reduce_mean(areas);
  const Tensor weights = broadcast_to(vector_of(options.label_weights.list(), areas.dtype()), areas.shape());
  return divide_no_nan(reduce_sum(areas * weights), reduce_sum(weights));
}

Setup integrating(const AUCOptions& options) {
  if (options.num_labels && !options.multi_label) throw InvalidArgumentError("AUC: num_labels needs multi_label");
  for (const double weight : options.label_weights.list()) require_non_negative(weight, "each label weight");
  std::vector<double> thresholds;
  if (options.thresholds.empty()) {
    if (options.num_thresholds < 2)
      throw InvalidArgumentError("Expected num_thresholds to be 2 or more, got ", options.num_thresholds);
    thresholds = from_0_to_1(options.num_thresholds);
  } else {
    thresholds = checked_thresholds(options.thresholds, 0);
    thresholds.insert(thresholds.end(), {0, 1});
    std::ranges::sort(thresholds);
  }
  // The curve starts where every prediction is positive, and ends where none is.
  thresholds.front() -= backend::epsilon();
  thresholds.back() += backend::epsilon();
  return {.cells = {kTp, kFp, kTn, kFn},
          .result = std::bind_front(area, options),
          .thresholds = thresholds,
          .evenly_spaced = options.thresholds.empty(),
          .from_logits = options.from_logits,
          .multi_label = options.multi_label,
          .num_labels = options.num_labels,
          .label_weights = options.multi_label ? Numbers() : options.label_weights};
}

Tensor only_top_k(const Tensor& scores, int k) {
  const Tensor kept = reduce_sum(one_hot(top_k(scores, {.k = k}).indices, shape(scores)[-1]), {.axis = -2});
  return where(kept > 0, scores, kDropped);
}

}  // namespace

ConfusionMetric::ConfusionMetric(const MetricOptions& options, Arguments arguments, Setup setup)
    : Metric(options, std::move(arguments)), setup_(std::make_shared<const Setup>(std::move(setup))) {
  if (!setup_->multi_label) add_counts({std::ssize(setup_->thresholds)});
  if (const auto labels = setup_->num_labels)
    add_counts({std::ssize(setup_->thresholds), require_positive(*labels, "num_labels")});
}

void ConfusionMetric::add_counts(const Shape& shape) {
  for (const Cell& cell : setup_->cells) add_variable(shape, {.name = cell.name});
}

void ConfusionMetric::update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight) {
  const Setup& setup = *setup_;
  auto [labels, scores] = comparable(y_true, cast(y_pred, dtype()));
  require_same_shape(*this, labels, scores);
  std::int64_t columns = 1;
  if (setup.multi_label) {
    columns = column_count(*this, scores, variables().empty() ? -1 : variables()[0].shape()[1]);
    if (variables().empty()) add_counts({std::ssize(setup.thresholds), columns});
  }
  if (setup.class_id && scores.rank() < 2)
    throw InvalidArgumentError("Metric '", name(), "': class_id needs an axis of classes, got shape ", scores.shape());

  if (setup.from_logits) scores = sigmoid(scores);
  if (setup.top_k) scores = only_top_k(scores, *setup.top_k);
  Tensor weights = element_weights(sample_weight, scores);
  if (!setup.label_weights.empty())
    weights *= broadcast_to(vector_of(setup.label_weights.list(), dtype()), shape(scores));

  const auto matrix = [&](const Tensor& x) {
    return reshape(setup.class_id ? x(ellipsis, *setup.class_id) : x, {-1, columns});
  };
  const auto count = setup.evenly_spaced ? count_in_buckets : count_by_comparing;
  const Tensor positive = labels != 0;
  const Counts counts =
      count(matrix(scores), matrix(where(positive, weights, 0)), matrix(where(positive, 0, weights)), setup);
  for (std::size_t i = 0; i < setup.cells.size(); ++i)
    variables()[i].assign_add(reshape(counts.*setup.cells[i].count, variables()[i].shape()));
}

Tensor ConfusionMetric::result() const {
  if (variables().empty()) throw_no_batch_yet(*this);
  Counts counts;
  for (std::size_t i = 0; i < setup_->cells.size(); ++i) counts.*setup_->cells[i].count = variables()[i];
  return setup_->result(counts);
}

Metric::Direction ConfusionMetric::direction() const {
  return setup_->cells.size() == 1 ? Direction::unknown : Direction::up;
}

TruePositives::TruePositives(const CountOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options), counting(kTp, options)) {}
FalsePositives::FalsePositives(const CountOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options), counting(kFp, options)) {}
TrueNegatives::TrueNegatives(const CountOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options), counting(kTn, options)) {}
FalseNegatives::FalseNegatives(const CountOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options), counting(kFn, options)) {}
Precision::Precision(const PrecisionOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options), rating(precision_rate, kFp, options)) {}
Recall::Recall(const RecallOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options), rating(recall_rate, kFn, options)) {}
AUC::AUC(const AUCOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options), integrating(options)) {}

PrecisionAtRecall::PrecisionAtRecall(double recall, const TradeOffOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options, "recall", recall),
                      trading(precision_rate, recall_rate, require_fraction(recall, "recall"), options)) {}
RecallAtPrecision::RecallAtPrecision(double precision, const TradeOffOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options, "precision", precision),
                      trading(recall_rate, precision_rate, require_fraction(precision, "precision"), options)) {}
SensitivityAtSpecificity::SensitivityAtSpecificity(double specificity, const TradeOffOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options, "specificity", specificity),
                      trading(recall_rate, specificity_rate, require_fraction(specificity, "specificity"), options)) {}
SpecificityAtSensitivity::SpecificityAtSensitivity(double sensitivity, const TradeOffOptions& options)
    : ConfusionMetric(metric_options(options), arguments(options, "sensitivity", sensitivity),
                      trading(specificity_rate, recall_rate, require_fraction(sensitivity, "sensitivity"), options)) {}

Handle<TruePositives> true_positives(const CountOptions& options) { return make<TruePositives>(options); }
Handle<FalsePositives> false_positives(const CountOptions& options) { return make<FalsePositives>(options); }
Handle<TrueNegatives> true_negatives(const CountOptions& options) { return make<TrueNegatives>(options); }
Handle<FalseNegatives> false_negatives(const CountOptions& options) { return make<FalseNegatives>(options); }
Handle<Precision> precision(const PrecisionOptions& options) { return make<Precision>(options); }
Handle<Recall> recall(const RecallOptions& options) { return make<Recall>(options); }
Handle<AUC> auc(const AUCOptions& options) { return make<AUC>(options); }
Handle<PrecisionAtRecall> precision_at_recall(double recall, const TradeOffOptions& options) {
  return make<PrecisionAtRecall>(recall, options);
}
Handle<RecallAtPrecision> recall_at_precision(double precision, const TradeOffOptions& options) {
  return make<RecallAtPrecision>(precision, options);
}
Handle<SensitivityAtSpecificity> sensitivity_at_specificity(double specificity, const TradeOffOptions& options) {
  return make<SensitivityAtSpecificity>(specificity, options);
}
Handle<SpecificityAtSensitivity> specificity_at_sensitivity(double sensitivity, const TradeOffOptions& options) {
  return make<SpecificityAtSensitivity>(sensitivity, options);
}

}  // namespace tfcpp::keras::metrics
