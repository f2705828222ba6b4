#include "support/expect.h"
#include "tfcpp/keras/activations.h"
#include "tfcpp/keras/initializers.h"
#include "tfcpp/keras/metrics.h"

namespace {

namespace keras = tf::keras;
namespace losses = keras::losses;
namespace metrics = keras::metrics;
using tf::Tensor;
using tf::testing::is_close;
using tf::testing::throws;
using Invalid = tf::InvalidArgumentError;

Tensor differences(const Tensor& y_true, const Tensor& y_pred) { return y_pred - y_true; }

class CubedError : public keras::Loss {
  Tensor call(const Tensor& y_true, const Tensor& y_pred) const override { return tf::pow(y_pred - y_true, 3); }
};

class WorstError : public keras::Metric {
 public:
  void update_state(const Tensor& y_true, const Tensor& y_pred, const Tensor& /*sample_weight*/) override {
    worst_.assign(tf::maximum(worst_, tf::reduce_max(tf::abs(y_pred - y_true))));
  }
  Tensor result() const override { return worst_; }

 private:
  tf::Variable worst_ = add_variable({}, {.initializer = keras::initializers::constant(1)});
};

TEST(Losses, OfYourOwnIsWeightedReducedAndSaved) {
  keras::register_class<CubedError>("CubedError");
  const auto loss = keras::deserialize<keras::Loss>(keras::serialize(CubedError()));
  EXPECT_EQ(loss->name(), "cubed_error");
  EXPECT_TRUE(is_close(loss(tf::constant({0, 1}), tf::constant({2.0, 4.0}), tf::constant({1, 2})), 31, 1e-6));
}

TEST(Losses, WrapsAFunctionThatCannotBeSaved) {
  const auto loss = losses::loss_function_wrapper(differences, {.reduction = losses::Reduction::sum});
  EXPECT_TRUE(is_close(loss(tf::constant({0.0, 1.0}), tf::constant({2.0, 4.0})), 5));
  EXPECT_THAT([&] { keras::serialize(*loss); }, throws<tf::UnimplementedError>("register_class"));
}

TEST(Losses, ComputesInItsDtypeAndKeepsOptionsThatPythonDrops) {
  const auto loss =
      keras::deserialize<keras::Loss>(keras::serialize(*losses::huber({.delta = 2, .dtype = tf::float64})));
  EXPECT_TRUE(is_close(loss(tf::zeros({1}), tf::fill({1}, 5)), tf::constant(8, {.dtype = tf::float64})));
}

TEST(Losses, UsesTheLogitsOfASoftmaxUntilItIsWrittenTo) {
  const auto loss = losses::sparse_categorical_crossentropy();
  Tensor probabilities = keras::activations::softmax(tf::constant({{0.0, 200.0}}));
  EXPECT_TRUE(is_close(loss(tf::constant({0}), probabilities), 200, 1e-6));
  std::ranges::fill(probabilities.mutable_values<float>(), 0.5F);
  EXPECT_TRUE(is_close(loss(tf::constant({0}), probabilities), std::log(2), 1e-6));
}

TEST(Losses, TakesClassesAlongAnyAxis) {
  const Tensor chances = tf::constant({{{0.5, 0.1, 0.8}, {0.5, 0.9, 0.2}}});
  const Tensor expected = -tf::log(tf::constant({{0.5, 0.9, 0.8}}));
  for (const Tensor& labels : {tf::constant({{0, 1, 0}}), tf::constant({{{0, 1, 0}}})})
    EXPECT_TRUE(is_close(losses::sparse_categorical_crossentropy(labels, chances, {.axis = 1}), expected, 1e-6));
}

TEST(Losses, NamesAlsoScoreEachSample) {
  const Tensor labels = tf::constant({{0.0, 1.0}, {1.0, 0.0}});
  const Tensor chances = tf::constant({{0.25, 0.75}, {0.25, 0.75}});
  const Tensor right = tf::constant({0.75, 0.25});
  EXPECT_TRUE(is_close(losses::mean_absolute_error(labels, chances), 1 - right));
  EXPECT_TRUE(is_close(losses::dice(labels, chances, 1), 1 - right, 1e-6));
  EXPECT_TRUE(is_close(losses::tversky(labels, chances, {.alpha = 1, .beta = 2, .axis = 1}), {0.5, 0.9}, 1e-6));
  const Tensor focal = (right - 1) * tf::log(right);
  EXPECT_TRUE(is_close(losses::binary_focal_crossentropy(labels, chances, {.gamma = 1}), focal, 1e-6));
  EXPECT_TRUE(is_close(losses::categorical_focal_crossentropy(labels, chances, {.gamma = 1}), focal / 4, 1e-6));
  const Tensor classes = tf::constant({1, 0});
  const Tensor robust = 2 * (1 - tf::sqrt(right));
  EXPECT_TRUE(is_close(losses::categorical_generalized_cross_entropy(classes, chances, 0.5), robust, 1e-6));
  EXPECT_TRUE(is_close(losses::ctc(tf::ones({1, 1}), tf::zeros({1, 1, 2}))[0], std::log(2), 1e-5));

  // A sample has one of its class at a distance of 0 and two others at 1, and each of the three scores -1/4.
  const Tensor embeddings = tf::constant({{1.0, 0.0}, {1.0, 0.0}, {0.0, 1.0}, {0.0, 1.0}});
  const Tensor circle = losses::circle(tf::constant({0, 0, 1, 1}), embeddings, {.gamma = 1, .margin = 0.5});
  EXPECT_TRUE(is_close(circle[0], std::log1p(2 * std::exp(-0.5)), 1e-6));
}

TEST(Losses, ExplainsWhatItRefuses) {
  const Tensor scores = tf::ones({2, 3});
  EXPECT_THAT([&] { losses::categorical_crossentropy()(tf::ones({2}), scores); }, throws<Invalid>("use sparse_"));
  EXPECT_THAT([&] { losses::sparse_categorical_crossentropy()(scores, scores); }, throws<Invalid>("one-hot"));
  EXPECT_THAT([&] { losses::ctc()(scores, scores); }, throws<Invalid>("(batch, time, classes)"));
  EXPECT_THAT([] { losses::hinge({.reduction = "median"}); }, throws<Invalid>("sum_over_batch_size"));
  EXPECT_THAT([] { losses::binary_crossentropy({.label_smoothing = 2}); }, throws<Invalid>("from 0 to 1"));
  EXPECT_THAT([] { keras::Loss::get("squares"); }, throws<Invalid>("mean_squared_error"));
}

TEST(Metrics, OfYourOwnKeepsItsStateInVariables) {
  const keras::Handle<keras::Metric> metric = keras::make<WorstError>();
  EXPECT_EQ(metric->name(), "worst_error");
  EXPECT_TRUE(is_close(metric->result(), 1));
  metric->update_state(tf::zeros({2}), tf::constant({2.0, -3.0}));
  EXPECT_TRUE(is_close(metric->result(), 3));
  metric->reset_state();
  EXPECT_TRUE(is_close(metric->variables().at(0), 0));
}

TEST(Metrics, NamesAlsoScoreEachSample) {
  const Tensor labels = tf::constant({{0.0, 1.0}, {1.0, 0.0}});
  const Tensor chances = tf::constant({{0.25, 0.75}, {0.25, 0.75}});
  EXPECT_TRUE(is_close(metrics::mean_absolute_error(labels, chances), {0.25, 0.75}));
  EXPECT_TRUE(is_close(metrics::mean_absolute_error()(labels, chances), 0.5));
  EXPECT_TRUE(is_close(metrics::top_k_categorical_accuracy(labels, chances, 1), {1, 0}));
  EXPECT_TRUE(is_close(keras::Metric::get("huber")(labels, chances), (0.0625 + 0.5625) / 4));
  const Tensor surprise = -tf::log(tf::constant({0.75, 0.25}));
  EXPECT_TRUE(is_close(metrics::categorical_crossentropy(labels, chances), surprise, 1e-6));
  EXPECT_TRUE(is_close(keras::Metric::get("crossentropy")(labels, chances), tf::reduce_mean(surprise), 1e-6));
}

TEST(Metrics, IoUKeepsTheFractionsOfWeights) {
  const Tensor weights = tf::constant({0.25, 0.5});
  EXPECT_TRUE(is_close(metrics::iou(2, {0})(tf::constant({0, 0}), tf::constant({0, 1}), weights), 1.0 / 3, 1e-6));
}

TEST(Metrics, ExplainsWhatItRefuses) {
  const Tensor scores = tf::ones({2, 3});
  const keras::Handle<keras::Metric> mean = metrics::mean();
  EXPECT_THAT([&] { mean(scores, scores); }, throws<Invalid>("takes values"));
  EXPECT_THAT([&] { metrics::mean()(scores, tf::ones({3})); }, throws<Invalid>("leading axes of (2, 3), got (3,)"));
  EXPECT_THAT([&] { metrics::auc()(tf::ones({2}), scores); }, throws<Invalid>("shaped as the predictions"));
  EXPECT_THAT([] { metrics::precision({.thresholds = {0.5, 2}}); }, throws<Invalid>("from 0 to 1"));
  EXPECT_THAT([] { metrics::iou(2, {2}); }, throws<Invalid>("from 0 to 1, got 2"));

  const auto f1 = metrics::f1_score({.average = "macro"});
  EXPECT_THAT([&] { f1->result(); }, throws<tf::FailedPreconditionError>("update_state"));
  f1(scores, scores);
  EXPECT_THAT([&] { f1(tf::ones({2, 4}), tf::ones({2, 4})); }, throws<Invalid>("expected 3 columns"));
}

}  // namespace
