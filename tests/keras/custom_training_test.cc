// Models with several outputs, or with steps of their own.
#include "support/expect.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/keras/functional.h"
#include "tfcpp/keras/layers/dense.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/keras/sequential.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/random.h"

namespace {

namespace keras = tf::keras;
namespace layers = keras::layers;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Key;
using ::testing::Pair;
using Invalid = tf::InvalidArgumentError;
using Dict = std::map<std::string, tf::Tensor>;

keras::Handle<layers::Dense> copy_layer(const std::string& name) {
  return layers::dense(1, {.use_bias = false, .kernel_initializer = "ones", .name = name});
}

/// Its outputs "left" and "right" are its inputs "a" and "b", until it is trained.
keras::Handle<keras::Functional> two_copies() {
  const auto a = keras::input({1}, {.name = "a"});
  const auto b = keras::input({1}, {.name = "b"});
  return keras::model({a, b}, {copy_layer("left")(a), copy_layer("right")(b)});
}

tf::Tensor column(float first, float second) { return tf::constant({{first}, {second}}); }

TEST(SeveralOutputs, HaveTheirOwnLossesWeightsAndMetrics) {
  const auto model = two_copies();
  const tf::Tensor zeros = tf::zeros({2, 1});
  const auto expected = ElementsAre(Pair("left_loss", 5), Pair("loss", 5 + 0.5 * 3), Pair("right_loss", 3),
                                    Pair("right_mae", 3), Pair("right_mse", 10));
  model->compile({.loss = {{"left", "mse"}, {"right", keras::Loss::get("mae")}},
                  .loss_weights = {{"right", 0.5}},
                  .metrics = {{"right", {"mae", "mse"}}}});
  EXPECT_THAT(model->evaluate({column(1, 3), column(2, 4)}, {zeros, zeros}, {.verbose = 0}), expected);
  EXPECT_EQ(model->metrics().size(), 5);

  model->compile_from_config(keras::Config::parse(model->get_compile_config().to_json()));
  EXPECT_THAT(model->test_on_batch({{"b", column(2, 4)}, {"a", column(1, 3)}}, {{"left", zeros}, {"right", zeros}}),
              expected);
  model->reset_metrics();
  EXPECT_TRUE(is_close(model->get_metrics_result().at("right_mse"), 0));

  model->compile({.loss = {std::nullopt, "mae"}, .metrics = {std::nullopt, "mse"}});
  EXPECT_THAT(model->test_on_batch({zeros, column(2, 4)}, zeros), ElementsAre(Pair("loss", 3), Pair("right_mse", 10)));
}

TEST(SeveralOutputs, ComeFromDatasetsOfTuplesAndMaps) {
  const auto model = two_copies();
  model->compile({.optimizer = keras::optimizers::sgd({.learning_rate = 0.0}), .loss = "mae"});
  const Dict x{{"a", column(1, 3)}, {"b", column(2, 4)}};
  const std::tuple y{tf::zeros({2, 1}), tf::zeros({2, 1})};
  const auto batches = tf::data::Dataset::from_tensor_slices(std::tuple(x, y, tf::constant({2.0, 0.0}))).batch(1);
  const auto fitted = model->fit(batches, {.verbose = 0, .validation_data = batches});
  EXPECT_THAT(fitted.history.at("left_loss"), ElementsAre(1));
  EXPECT_THAT(fitted.history.at("val_loss"), ElementsAre(3));
  EXPECT_TRUE(is_close(model->predict_all(batches, {.verbose = 0})[1], x.at("b")));
  EXPECT_TRUE(is_close(model->predict_all(x, {.batch_size = 1, .verbose = 0})[0], x.at("a")));
  EXPECT_TRUE(is_close(model->predict_all_on_batch({x.at("b"), x.at("a")})[0], x.at("b")));
}

TEST(SeveralOutputs, ExplainBadArguments) {
  const auto model = two_copies();
  const tf::Tensor x = column(1, 2);
  EXPECT_THAT([&] { model->compile({.loss = {{"up", "mse"}}}); }, throws<Invalid>("are left, right, got 'up'"));
  EXPECT_THAT([&] { model->compile({.loss = "mse", .metrics = {"mae"}}); }, throws<Invalid>("2 outputs, got 1"));
  model->compile({.loss = "mse"});
  EXPECT_THAT([&] { model->train_on_batch({x, x}, x); }, throws<Invalid>("y to have an item for each"));
  EXPECT_THAT([&] { model->train_on_batch({x, x}, {{"left", x}}); }, throws<Invalid>("for output 'right'"));
  EXPECT_THAT([&] { model->fit({x, x}, {x, x}, {.class_weight = {{0, 2}}}); }, throws<Invalid>("needs one target"));
  EXPECT_THAT([&] { model->predict_on_batch({x, x}); }, throws<Invalid>("predict_all_on_batch"));
}

/// Passes its input on, and asks for it to be small.
class Shrink : public keras::Layer {
  void build(const tf::Shape& /*input_shape*/) override { set_input_spec(keras::InputSpec{.ndim = 2}); }
  tf::Tensor call(const tf::Tensor& inputs, const keras::CallOptions& /*options*/) override {
    add_loss(tf::square(inputs));
    return inputs;
  }
};

TEST(CustomTraining, MinimisesAddedLossesWithoutTargets) {
  for (const bool eagerly : {false, true}) {
    const auto model = keras::sequential({copy_layer("slope"), keras::make<Shrink>()});
    model->compile({.optimizer = keras::optimizers::sgd({.learning_rate = 0.01}), .run_eagerly = eagerly});
    // The loss is 5 w^2, so a step takes a tenth from w.
    EXPECT_THAT(model->fit(column(1, 2), {.epochs = 2, .verbose = 0}).history.at("loss"),
                ElementsAre(5, DoubleNear(5 * 0.81, 1e-5)));
    EXPECT_EQ(model->input_specs()[0].shape, tf::Shape({-1, 1}));
  }
}

TEST(CustomTraining, ALayerEnforcesItsInputSpec) {
  const auto layer = keras::make<Shrink>();
  EXPECT_THAT([&] { layer(tf::ones({2})); }, throws<Invalid>("expected 2 axes"));
}

TEST(CustomTraining, AModelIsBuiltCutAndCopiedFromItsConfig) {
  const auto stack = keras::sequential({layers::dense(3), layers::dense(2)});
  stack->build({-1, 4});
  EXPECT_EQ(stack->count_params(), 5 * 3 + 4 * 2);
  EXPECT_EQ(keras::Sequential::from_config(stack->get_config())->count_params(), stack->count_params());

  const auto input = keras::input({4});
  const auto whole = keras::model(input, stack->layers()[1](stack->layers()[0](input)));
  const auto tail = keras::model(whole->layers().back()->input(), whole->output());
  const tf::Tensor x = tf::ones({1, 4});
  EXPECT_TRUE(is_close(tail(stack->layers()[0](x)), stack(x), 1e-6));
  EXPECT_EQ(keras::Functional::from_config(whole->get_config())->get_config(), whole->get_config());
}

TEST(CustomTraining, AModelDescribesItsParts) {
  const auto model = two_copies();
  const auto left = model->get_layer("left");
  left->set_trainable(false);
  EXPECT_FALSE(left->trainable());
  EXPECT_EQ(left->dtype(), tf::float32);
  EXPECT_EQ(left->output_shape(), tf::Shape({-1, 1}));
  EXPECT_EQ(model->inputs()[1].layer()->name(), "b");
  EXPECT_EQ(model->layers().size(), 4);
  EXPECT_EQ(model->variables().size(), 2);
  EXPECT_EQ(model->trainable_variables().size(), 1);
  EXPECT_EQ(model->non_trainable_variables().at(0).handle().id(), left->weights().at(0).handle().id());
}

TEST(CustomTraining, HalfPrecisionScalesTheLoss) {
  const auto model = keras::make<keras::Sequential>(keras::LayerOptions{.dtype = "mixed_float16"});
  model->add(layers::dense(1, {.use_bias = false, .kernel_initializer = "ones", .dtype = "mixed_float16"}));
  model->compile({.optimizer = keras::optimizers::sgd({.learning_rate = 1e6}), .loss = "mae", .loss_weights = 1e-8});
  // The gradient of 1e-8 would be 0 in float16.
  model->train_on_batch(column(1, 1), column(0, 0));
  EXPECT_TRUE(is_close(model->get_weights()[0], {{0.99}}, 1e-4));
  EXPECT_EQ(model->get_compile_config()["optimizer"]["class_name"], "SGD");
}

class Doubled : public keras::Sequential {
  tf::Tensor compute_loss(const keras::Samples& data, const keras::Tensors& y_pred, bool training) override {
    return Sequential::compute_loss(data, y_pred, training) * (training ? 2 : 1);
  }
  keras::Tensors predict_step(const keras::Samples& data) override { return 2 * Sequential::predict_step(data)[0]; }
};

TEST(CustomTraining, OverridesTheLossAndThePrediction) {
  const auto model = keras::make<Doubled>();
  model->add(copy_layer("slope"));
  model->compile({.loss = "mae"});
  EXPECT_TRUE(is_close(model->predict_on_batch(column(1, 3)), column(2, 6)));
  EXPECT_EQ(model->test_on_batch(column(1, 3), column(0, 0)).at("loss"), 2);
  EXPECT_EQ(model->train_on_batch(column(1, 3), column(0, 0)).at("loss"), 4);
}

class Gan : public keras::Model {
 public:
  keras::StepLogs train_step(const keras::Samples& data) override {
    const tf::Tensor noise = tf::random::normal(data.x[0].shape());
    // Least squares: the critic should give 1 for real samples, and 0 for made ones.
    const auto miss = [&](const tf::Tensor& x, int score) { return tf::reduce_mean(tf::square(critic_(x) - score)); };
    return {{"d_loss", descend(critic_, critic_optimizer_, [&] { return miss(data.x[0], 1) + miss(maker(noise), 0); })},
            {"g_loss", descend(maker, maker_optimizer_, [&] { return miss(maker(noise), 1); })}};
  }

  keras::Handle<keras::Layer> maker = register_layer("maker", layers::dense(1));

 private:
  static tf::Tensor descend(const keras::Handle<keras::Layer>& part, const keras::Handle<keras::Optimizer>& optimizer,
                            const std::function<tf::Tensor()>& compute) {
    tf::GradientTape tape;
    tf::Tensor loss = compute();
    optimizer->apply(tape.gradient(loss, part->trainable_weights()), part->trainable_weights());
    return loss;
  }

  keras::Handle<keras::Layer> critic_ = register_layer("critic", layers::dense(1));
  keras::Handle<keras::Optimizer> critic_optimizer_ = keras::optimizers::sgd({.learning_rate = 0.02, .momentum = 0.5});
  keras::Handle<keras::Optimizer> maker_optimizer_ = keras::optimizers::sgd({.learning_rate = 0.02});
};

TEST(CustomTraining, AGanWithTwoOptimizersFindsTheMean) {
  keras::set_random_seed(1);
  const auto gan = keras::make<Gan>();
  gan->compile();
  const auto fitted = gan->fit(tf::random::normal({1024, 1}) + 3, {.batch_size = 64, .epochs = 100, .verbose = 0});
  EXPECT_THAT(fitted.history, ElementsAre(Key("d_loss"), Key("g_loss")));
  EXPECT_NEAR(gan->maker(tf::zeros({1, 1})).item<float>(), 3, 0.3);
}

class Vae : public keras::Model {
  keras::StepLogs train_step(const keras::Samples& data) override {
    tf::GradientTape tape;
    const tf::Tensor mean = mean_(data.x);
    const tf::Tensor log_variance = log_variance_(data.x);
    const tf::Tensor code = mean + tf::exp(log_variance / 2) * tf::random::normal(mean.shape());
    const tf::Tensor error = tf::reduce_mean(tf::square(decoder_(code) - data.x[0]));
    const tf::Tensor divergence = tf::reduce_mean(tf::square(mean) + tf::exp(log_variance) - log_variance - 1) / 2;
    const tf::Tensor loss = error + divergence;
    optimizer()->apply(tape.gradient(loss, trainable_weights()), trainable_weights());
    track_loss(data, loss);
    error_->update_state(error);
    divergence_->update_state(divergence);
    return {};
  }

  keras::Handle<keras::Layer> mean_ = register_layer("mean", layers::dense(1));
  keras::Handle<keras::Layer> log_variance_ =
      register_layer("log_variance", layers::dense(1, {.kernel_initializer = "zeros"}));
  keras::Handle<keras::Layer> decoder_ = register_layer("decoder", layers::dense(1));
  keras::Handle<keras::metrics::Mean> error_ = register_metric(keras::metrics::mean({.name = "error"}));
  keras::Handle<keras::metrics::Mean> divergence_ = register_metric(keras::metrics::mean({.name = "kl"}));
};

TEST(CustomTraining, AVaeReportsItsOwnTrackers) {
  keras::set_random_seed(1);
  const auto vae = keras::make<Vae>();
  vae->compile({.optimizer = keras::optimizers::adam({.learning_rate = 0.02})});
  const auto history = vae->fit(2 * tf::random::normal({2048, 1}), {.epochs = 15, .verbose = 0}).history;
  // For data of variance 4, the least loss has an error of 1/2 and a divergence of log(4 / (1/2)) / 2.
  EXPECT_NEAR(history.at("error").back(), 0.5, 0.1);
  EXPECT_NEAR(history.at("kl").back(), std::log(8) / 2, 0.1);
  EXPECT_NEAR(history.at("loss").back(), history.at("error").back() + history.at("kl").back(), 1e-4);
}

}  // namespace
