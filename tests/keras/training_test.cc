#include <cstdlib>
#include <future>

#include "common.h"

namespace {

tf::Tensor one_to(int last) { return tf::range(1.F, last + 1.F); }

TEST(Fit, DescendsOnceForEachBatch) {
  // With y = 0, a batch takes 2 * rate * mean(x^2) * w from w.
  const auto model = line(0.01);
  model->fit(one_to(3), tf::zeros({3}), {.batch_size = 2, .verbose = 0, .shuffle = false});
  EXPECT_TRUE(is_close(model->get_weights()[0], {{(1 - 0.02 * 2.5) * (1 - 0.02 * 9)}}, 1e-6));
  EXPECT_EQ(model->optimizer()->iterations().value().item<std::int64_t>(), 2);
}

TEST(Fit, ValidatesOnTheLastSamplesAndShufflesTheRestWithTheirTargets) {
  const auto fitted =
      line()->fit(one_to(5), 2 * one_to(5),
                  {.batch_size = 3, .epochs = 3, .verbose = 0, .validation_split = 0.2, .initial_epoch = 1});
  const auto training_loss = ::testing::DoubleNear((1 + 4 + 9 + 16) / 4.0, 1e-5);
  EXPECT_THAT(fitted.epoch, ElementsAre(1, 2));
  EXPECT_THAT(fitted.history.at("loss"), ElementsAre(training_loss, training_loss));
  EXPECT_THAT(fitted.history.at("val_loss"), ElementsAre(25, 25));
}

TEST(Fit, TakesADatasetAsItTakesTensors) {
  const auto samples = tf::data::Dataset::from_tensor_slices(one_to(5), 2 * one_to(5));
  const auto batches =
      samples.filter([](const tf::Tensor& x, const tf::Tensor&) { return x > 0; }).batch(2).prefetch(1);
  const auto model = line(0.01);
  const auto twin = line(0.01);
  const keras::ValidationData tensors{one_to(5), 2 * one_to(5)};
  EXPECT_EQ(model->fit(batches, {.epochs = 2, .verbose = 0, .validation_data = batches}).history,
            twin->fit(one_to(5), 2 * one_to(5),
                      {.batch_size = 2, .epochs = 2, .verbose = 0, .validation_data = tensors, .shuffle = false})
                .history);
  EXPECT_EQ(model->evaluate(batches, {.verbose = 0}), twin->evaluate(one_to(5), 2 * one_to(5), {2, 0}));
  EXPECT_TRUE(is_close(model->predict(batches, {.verbose = 0}), twin->predict(one_to(5), {.verbose = 0})));
  EXPECT_TRUE(is_close(line()->predict(tf::data::Dataset::from_tensors(one_to(1)).repeat(), {.verbose = 0, .steps = 2}),
                       {{1}, {1}}));

  EXPECT_THAT([&] { model->fit(samples); }, throws<Invalid>("Call its `batch` first"));
  EXPECT_THAT([&] { model->fit(batches, {.batch_size = 2}); }, throws<Invalid>("takes no batch_size"));
  EXPECT_THAT([&] { model->fit(samples.batch(2).repeat()); }, throws<Invalid>("needs steps_per_epoch"));
  EXPECT_THAT([&] { model->evaluate(batches.take(0)); }, throws<Invalid>("no batches"));
  EXPECT_THAT([&] { model->evaluate(tf::data::Dataset::range(2).batch(2)); },
              throws<Invalid>("Expected a tensor for y"));
}

TEST(Fit, StepsGoOnFromTheLastEpochAndValidationStepsStartAgain) {
  // Nothing is learnt, so the loss of the batch x is x^2.
  const auto batches = tf::data::Dataset::from_tensor_slices(one_to(3), 2 * one_to(3)).batch(1);
  const auto fitted = line()->fit(
      batches, {.epochs = 3, .verbose = 0, .validation_data = batches, .steps_per_epoch = 2, .validation_steps = 1});
  EXPECT_THAT(fitted.history.at("loss"), ElementsAre(2.5, 9, 2.5));
  EXPECT_THAT(fitted.history.at("val_loss"), ElementsAre(1, 1, 1));
  EXPECT_THAT(line()->fit(batches.take(2), {.epochs = 2, .verbose = 0, .steps_per_epoch = 2}).history.at("loss"),
              ElementsAre(2.5, 2.5));
}

TEST(Fit, ShufflesAsTheSeedDecides) {
  const auto losses = [](int seed) {
    keras::set_random_seed(seed);
    return line(0.001)->fit(one_to(12), tf::zeros({12}), {.batch_size = 2, .epochs = 2, .verbose = 0}).history;
  };
  EXPECT_EQ(losses(1), losses(1));
  EXPECT_NE(losses(1), losses(2));
}

TEST(Fit, LearnsXorFromFlatAndColumnLabels) {
  const tf::Tensor x = tf::constant({{0, 0}, {0, 1}, {1, 0}, {1, 1}});
  for (const tf::Tensor& y : {tf::constant({0, 1, 1, 0}), tf::constant({{0}, {1}, {1}, {0}})}) {
    keras::set_random_seed(1);
    const auto model = keras::sequential({layers::dense(8, {.activation = "tanh"}), layers::dense(1)});
    model->compile(
        {.optimizer = keras::optimizers::adam({.learning_rate = 0.05}), .loss = "mse", .metrics = {"accuracy"}});
    model->fit(x, y, {.epochs = 150, .verbose = 0});
    const keras::Logs logs = model->evaluate(x, y, {.verbose = 0});
    EXPECT_LT(logs.at("loss"), 1e-3);
    EXPECT_EQ(logs.at("accuracy"), 1);
  }
}

TEST(Fit, FollowsFreezingAndTheLearningRateBetweenCalls) {
  const auto model = line(0.1);
  model->add(layers::dense(1, {.kernel_initializer = "ones"}));
  const auto weights_after_fit = [&] {
    model->fit(one_to(2), tf::zeros({2}), {.verbose = 0});
    return model->get_weights();
  };
  const auto first = weights_after_fit();
  model->get_layer("slope")->set_trainable(false);
  const auto second = weights_after_fit();
  EXPECT_TRUE(is_close(second[0], first[0]));
  EXPECT_FALSE(is_close(second[1], first[1]));
  model->optimizer()->learning_rate().assign(0);
  EXPECT_TRUE(same_values(weights_after_fit(), second));
}

TEST(Fit, TracesOnceForEachShapeOfBatch) {
  int traces = 0;
  const auto model = line();
  model->add(layers::activation([&](const tf::Tensor& x) { return ++traces, x; }));
  traces = 0;
  for (int call = 0; call < 2; ++call) model->fit(one_to(7), one_to(7), {.batch_size = 2, .epochs = 2, .verbose = 0});
  EXPECT_EQ(traces, 2);
}

TEST(Fit, WritesOnePlainLineForEachEpochToAFile) {
  ::testing::internal::CaptureStdout();
  line()->fit(one_to(2), tf::zeros({2}), {.batch_size = 1, .epochs = 2, .validation_data = {one_to(1), one_to(1)}});
  EXPECT_THAT(::testing::internal::GetCapturedStdout(),
              ::testing::MatchesRegex("(Epoch [12]/2 - 2/2 - [0-9.mu]+s - [0-9.mu]+s/step - loss: 2.5000 - "
                                      "val_loss: 0.0000\n){2}"));
}

TEST(Fit, ExplainsBadArguments) {
  const auto fit = [](const tf::Tensor& x, const tf::Tensor& y, const keras::FitOptions& options = {}) {
    return [=] { line()->fit(x, y, options); };
  };
  const tf::Tensor x = one_to(3);
  EXPECT_THAT(fit(x, one_to(2)), throws<Invalid>("each of the 3 samples in x, got 2"));
  EXPECT_THAT(fit(x, {}), throws<Invalid>("expected a tensor for y"));
  EXPECT_THAT(fit(tf::zeros({0}), tf::zeros({0})), throws<Invalid>("at least one sample"));
  EXPECT_THAT(fit(x, x, {.batch_size = 0}), throws<Invalid>("batch_size to be positive"));
  EXPECT_THAT(fit(x, x, {.verbose = 3}), throws<Invalid>("0, 1 or 2"));
  EXPECT_THAT(fit(x, x, {.validation_split = 0.9}), throws<Invalid>("leaves 0 of 3"));
  EXPECT_THAT(fit(x, x, {.validation_split = 0.5, .validation_data = {x, x}}), throws<Invalid>("got both"));
  EXPECT_THAT([&] { keras::sequential({layers::dense(1)})->fit(x, x); },
              throws<tf::FailedPreconditionError>("compile"));
}

TEST(Fit, ChangesNoWeightForALabelOutOfRange) {
  const auto model = keras::sequential({keras::input({1}), layers::dense(2, {.activation = "softmax"})});
  model->compile({.optimizer = "adam", .loss = "sparse_categorical_crossentropy"});
  const auto before = model->get_weights();
  EXPECT_THROW(model->fit(one_to(2), tf::constant({0, 2}), {.verbose = 0}), Invalid);
  EXPECT_TRUE(same_values(model->get_weights(), before));
}

TEST(Compile, ExplainsBadArguments) {
  const auto model = line();
  EXPECT_THAT([&] { model->compile({"eve", "mse"}); }, throws<tf::Error>("'eve'"));
  EXPECT_THAT([&] { model->compile({.loss = "mse", .metrics = {"luck"}}); }, throws<tf::Error>("'luck'"));
  EXPECT_THAT([&] { model->compile({.loss_weights = 2.0}); }, throws<Invalid>("needs a loss"));
  model->compile();
  EXPECT_THAT([&] { model->train_on_batch(one_to(1), one_to(1)); }, throws<Invalid>("has no loss"));
}

TEST(Predict, JoinsBatchesOfAnyDtypeAndCount) {
  const auto model = line();
  for (const tf::DType dtype : {tf::float32, tf::float64, tf::uint8})
    EXPECT_TRUE(is_close(model->predict(tf::cast(one_to(3), dtype), {2, 0}), tf::constant({{1.0}, {2.0}, {3.0}})));
  EXPECT_EQ(model->predict(tf::zeros({0, 1}), {.verbose = 0}).shape(), tf::Shape({0, 1}));
}

TEST(Predict, WorksOnFreshThreads) {
  const auto model = keras::sequential({layers::dense(4, {.activation = "relu"}), layers::dense(2)});
  const tf::Tensor x = tf::random::normal({9, 3});
  std::array<std::future<tf::Tensor>, 6> results;
  for (int i = 0; auto& result : results) {
    result =
        std::async(std::launch::async, [&, size = i++] { return size == 0 ? model(x) : model->predict(x, {size, 0}); });
  }
  for (auto& result : results) EXPECT_TRUE(is_close(result.get(), model(x), 1e-5));
}

TEST(Predict, LetsAStaticModelOutliveMain) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto use_and_exit = [] {
    static std::shared_ptr<keras::Model> model;
    model = line().shared();
    model->fit(one_to(2), one_to(2), {.verbose = 0});
    model->predict(one_to(2), {.verbose = 0});
    std::exit(0);
  };
  EXPECT_EXIT(use_and_exit(), ::testing::ExitedWithCode(0), "");
}

TEST(Fit, NeedsATrainableWeight) {
  const auto model = line();
  const tf::Tensor x = tf::ones({2, 1});
  model->set_trainable(false);
  EXPECT_THAT([&] { model->fit(x, x, {.verbose = 0}); }, throws<tf::FailedPreconditionError>("no trainable weights"));
}

}  // namespace
