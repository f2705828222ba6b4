// Finding metrics by the names that strings and files give them.
#include "keras/losses/weighting.h"
#include "keras/metrics/family.h"
#include "tfcpp/keras/metrics.h"

namespace tfcpp::keras {
namespace {

using namespace metrics;

/// `config` has the "fn" of a MeanMetricWrapper, which may be a loss, and that function's keyword arguments.
Handle<MeanMetricWrapper> from_wrapper(Config config) {
  const auto options = take_options<MetricOptions>(config);
  const auto wrap = [&, saved = config](const SampleFunction& fn, Metric::Direction direction) {
    return make<MeanMetricWrapper>(fn, options, [saved] { return saved; }, direction);
  };
  const Config fn = config.take("fn");
  if (fn["config"].contains("reduction")) {
    require_no_other_options(config);
    return wrap(deserialize<Loss>(fn), Metric::Direction::down);
  }
  const std::string& name = function_name(fn);
  if (const SampleFunction loss = loss_function(name, config)) return wrap(loss, Metric::Direction::down);
  const auto metric = deserialize<MeanMetricWrapper>(Config::dict({{"class_name", name}, {"config", config}}));
  return wrap(metric->function(), metric->direction());
}

/// The mean of the loss function called `name`.
Handle<Metric> mean_loss(const std::string& name) {
  const Config fn = Config::dict(
      {{"module", "builtins"}, {"class_name", "function"}, {"config", name}, {"registered_name", "function"}});
  return from_wrapper(Config::dict({{"name", name}, {"fn", fn}}));
}

/// A loss comes first: the function `cosine_similarity` has the other sign than the metric.
Handle<Metric> from_function(const Config& config) {
  const std::string& name = config.as_string();
  return loss_function(name, Config::dict()) ? mean_loss(name) : Metric::get(name);
}

}  // namespace

Handle<Metric> Metric::get(const std::string& name) {
  const auto wrap = [&](const SampleFunction& fn, Direction direction) {
    return make<MeanMetricWrapper>(fn, MetricOptions{name}, unsavable_function(), direction);
  };
  if (to_lower(name) == "accuracy" || to_lower(name) == "acc") {
    const auto binary = [](const Tensor& y_true, const Tensor& y_pred) { return binary_accuracy(y_true, y_pred); };
    return wrap(by_shape(binary, plain(sparse_categorical_accuracy), plain(categorical_accuracy)), Direction::up);
  }
  if (means_any_crossentropy(name)) return wrap(crossentropy_by_shape(), Direction::down);
  const Handle<Metric> metric = deserialize<Metric>(name);
  metric->options_.name = name;
  return metric;
}

ClassList metric_classes() {
  ClassList classes{
      constructed<AUC, AUCOptions>(),
      constructed<Accuracy, MetricOptions>(),
      constructed<BinaryAccuracy, BinaryAccuracyOptions>(),
      constructed<BinaryCrossentropy, BinaryCrossentropyOptions>(),
      constructed<BinaryIoU, BinaryIoUOptions>(),
      constructed<CategoricalAccuracy, MetricOptions>(),
      constructed<CategoricalCrossentropy, CategoricalCrossentropyOptions>(),
      constructed<CategoricalHinge, MetricOptions>(),
      constructed<ConcordanceCorrelation, SimilarityOptions>(),
      constructed<CosineSimilarity, SimilarityOptions>(),
      constructed<F1Score, F1ScoreOptions>(),
      constructed<FBetaScore, FBetaScoreOptions>(),
      constructed<FalseNegatives, CountOptions>(),
      constructed<FalsePositives, CountOptions>(),
      constructed<HammingLoss, HammingMode, HammingLossOptions>("mode"),
      constructed<Hinge, MetricOptions>(),
      constructed<IoU, int, ClassIds, IoUOptions>("num_classes", "target_class_ids"),
      constructed<KLDivergence, MetricOptions>(),
      constructed<LogCoshError, MetricOptions>(),
      constructed<LogCoshError, MetricOptions>().alias("logcosh"),
      constructed<Mean, MetricOptions>(),
      constructed<MeanAbsoluteError, MetricOptions>(),
      constructed<MeanAbsolutePercentageError, MetricOptions>(),
      constructed<MeanIoU, int, IoUOptions>("num_classes"),
      class_entry<MeanMetricWrapper>(from_wrapper),
      constructed<MeanSquaredError, MetricOptions>(),
      constructed<MeanSquaredLogarithmicError, MetricOptions>(),
      constructed<OneHotIoU, int, ClassIds, OneHotIoUOptions>("num_classes", "target_class_ids"),
      constructed<OneHotMeanIoU, int, OneHotIoUOptions>("num_classes"),
      constructed<PearsonCorrelation, SimilarityOptions>(),
      constructed<Poisson, MetricOptions>(),
      constructed<Precision, PrecisionOptions>(),
      constructed<PrecisionAtRecall, double, TradeOffOptions>("recall"),
      constructed<R2Score, R2ScoreOptions>(),
      constructed<Recall, RecallOptions>(),
      constructed<RecallAtPrecision, double, TradeOffOptions>("precision"),
      constructed<RootMeanSquaredError, MetricOptions>(),
      constructed<SensitivityAtSpecificity, double, TradeOffOptions>("specificity"),
      constructed<SparseCategoricalAccuracy, MetricOptions>(),
      constructed<SparseCategoricalCrossentropy, SparseCrossentropyOptions>(),
      constructed<SparseTopKCategoricalAccuracy, SparseTopKAccuracyOptions>(),
      constructed<SpecificityAtSensitivity, double, TradeOffOptions>("sensitivity"),
      constructed<SquaredHinge, MetricOptions>(),
      constructed<Sum, MetricOptions>(),
      constructed<TopKCategoricalAccuracy, TopKAccuracyOptions>(),
      constructed<TrueNegatives, CountOptions>(),
      constructed<TruePositives, CountOptions>(),
      class_entry<Metric>(from_function).alias("function"),
  };
  // Python has these as functions and not as classes.
  for (const char* name : {"binary_focal_crossentropy", "categorical_focal_crossentropy", "dice", "huber", "tversky"})
    classes.push_back(class_entry<Metric>([name](const Config& /*config*/) { return mean_loss(name); }).alias(name));
  add_short_names(classes);
  return classes;
}

}  // namespace tfcpp::keras
