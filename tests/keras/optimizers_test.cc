#include "tfcpp/keras/optimizers.h"

#include "support/expect.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace {

namespace keras = tf::keras;
namespace optimizers = keras::optimizers;
namespace schedules = optimizers::schedules;
using Invalid = tf::InvalidArgumentError;
using TooEarlyOrLate = tf::FailedPreconditionError;

class Harmonic : public keras::LearningRateSchedule {
  tf::Tensor call(const tf::Tensor& step) const override { return 1 / tf::cast(step + 1, tf::float32); }
};

/// Steps by the sum of all gradients so far.
class Summing : public keras::Optimizer {
 public:
  explicit Summing(const keras::OptimizerOptions& options) : Optimizer(options, {{Slot("sum")}}) {}
  static keras::Handle<Summing> from_config(const keras::Config& config) {
    return keras::make<Summing>(keras::OptimizerOptions::from_config(config));
  }

 private:
  void update(const std::vector<Update>& updates, const tf::Tensor& learning_rate) const override {
    for (const auto& [gradient, variable, slots, rows] : updates)
      variable.assign_sub(learning_rate * slots.at("sum").assign_add(gradient));
  }
};

TEST(Optimizer, OfYourOwnTakesASchedulePlusTheCommonOptionsAndIsSaved) {
  keras::register_class<Harmonic>("Harmonic");
  keras::register_class<Summing>("Summing");
  const Summing first({.learning_rate = keras::make<Harmonic>(), .clipvalue = 2, .gradient_accumulation_steps = 2});
  const auto optimizer = keras::deserialize<keras::Optimizer>(keras::serialize(first));
  const tf::Variable weight(0.0);
  const auto step = tf::function([&](const tf::Tensor& gradient) { optimizer->apply_gradients({{gradient, weight}}); });
  for (const double gradient : {0.5, 1.5, 3.0, 5.0}) step(tf::constant(gradient));
  EXPECT_TRUE(is_close(weight, -(1.0 / 2 + (1.0 + 2) / 4)));
  EXPECT_TRUE(is_close(optimizer->current_learning_rate(), 0.2));
  EXPECT_THAT([&] { optimizer->learning_rate(); }, throws<TooEarlyOrLate>("is a schedule"));
  EXPECT_THAT([&] { optimizer->exclude_from_weight_decay({}); }, throws<TooEarlyOrLate>("before `fit`"));
}

TEST(Optimizer, SavesTheRateThatWasAssigned) {
  const auto optimizer = optimizers::loss_scale_optimizer(optimizers::sgd());
  optimizer->learning_rate().assign(0.25);
  EXPECT_EQ(optimizer->inner_optimizer()->get_config().at("learning_rate"), 0.25);
}

TEST(Optimizer, KeepsTheWeightsWhenItHasNoAveragesYet) {
  const tf::Variable weight(3.0);
  const auto optimizer = optimizers::sgd({.learning_rate = 1, .use_ema = true, .ema_momentum = 0.5});
  optimizer->build({weight});
  optimizer->finalize_variable_values({weight});
  EXPECT_TRUE(is_close(weight, 3));
  for (int step = 0; step < 2; ++step) optimizer->apply({tf::constant(1.0)});
  optimizer->finalize_variable_values({weight});
  EXPECT_TRUE(is_close(weight, (2.0 + 1) / 2));
}

TEST(Optimizer, ScalesAndSkipsSparseGradients) {
  const tf::Variable table({1.0, 1.0, 1.0});
  const auto optimizer = optimizers::loss_scale_optimizer(optimizers::sgd({.learning_rate = 1}), {.initial_scale = 8});
  const auto step = tf::function([&](const tf::Tensor& values) {
    const tf::Gradient rows = tf::IndexedSlices{values, tf::constant({2, 2}), tf::constant({3})};
    optimizer->apply(std::vector{rows}, {table});
  });
  step(tf::constant({1.0, 1.0}) / 0);
  step(tf::constant({1.0, 2.0}));
  EXPECT_TRUE(is_close(table, {1.0, 1.0, 1 - 3.0 / 4}));
}

TEST(Optimizer, ExplainsBadOptions) {
  EXPECT_THAT([] { optimizers::adam({.clipnorm = 1, .clipvalue = 1}); }, throws<Invalid>("at most one of"));
  EXPECT_THAT([] { optimizers::lion({.gradient_accumulation_steps = 1}); }, throws<Invalid>("2 or more, got 1"));
  EXPECT_THAT([] { optimizers::muon({.exclude_layers = {"("}}); }, throws<Invalid>("regular expression"));
  EXPECT_THAT([] { optimizers::sgd()->set_weights({}); }, throws<Invalid>("not built"));
  EXPECT_THAT([] { schedules::cosine_decay(0.1, 0); }, throws<Invalid>("decay_steps to be positive"));
  EXPECT_THAT([] { schedules::piecewise_constant_decay({5}, {0.1}); }, throws<Invalid>("expected 2 values"));
  const auto map =
      optimizers::optimizer_map(optimizers::sgd(), {{"a.*", optimizers::sgd()}, {".*b", optimizers::sgd()}});
  EXPECT_THAT([&] { (*map)["ab"]; }, throws<Invalid>("these all do: a.*, .*b"));
  EXPECT_THAT([&] { optimizers::multi_optimizer(map)->learning_rate(); }, throws<TooEarlyOrLate>("inner_optimizers"));
}

TEST(Optimizer, SkipsUnconnectedVariablesAndMixesDtypes) {
  const tf::Variable narrow(1.0);
  const tf::Variable wide(1.0, {.dtype = tf::float64});
  const tf::Variable unused(1.0);
  // Adam's first step has the size of the learning rate.
  optimizers::adam({.learning_rate = 0.25})->apply({tf::constant(3.0), tf::constant(-3.0), {}}, {narrow, wide, unused});
  EXPECT_TRUE(is_close(narrow, 0.75, 1e-5));
  EXPECT_TRUE(is_close(wide, 1.25, 1e-5));
  EXPECT_TRUE(is_close(unused, 1));
}

TEST(Optimizer, ExplainsBadArguments) {
  const auto sgd = optimizers::sgd();
  const tf::Variable weight({1.0, 2.0});
  EXPECT_THAT([&] { sgd->apply({}, {weight}); }, throws<Invalid>("each of 1 variables, got 0"));
  EXPECT_THAT([&] { sgd->apply({tf::ones({1})}, {weight}); }, throws<Invalid>("(2,), got (1,)"));
  EXPECT_THAT([&] { sgd->apply({tf::Tensor()}, {weight}); }, throws<Invalid>("while the tape records"));
  EXPECT_THAT([] { optimizers::sgd({.momentum = 2}); }, throws<Invalid>("from 0 to 1"));
}

}  // namespace
