#include "tfcpp/autodiff/gradient_tape.h"

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/raw_ops.h"

TEST(GradientTape, WatchesTrainableVariables) {
  const tf::Variable w({1.F, 2.F});
  const tf::Variable frozen(3.F, {.trainable = false});
  tf::GradientTape tape;
  const auto gradients = tape.gradient(tf::reduce_sum(w * w * frozen), {w, frozen});
  EXPECT_TRUE(is_close(gradients[0], {6, 12}));
  EXPECT_FALSE(gradients[1].defined());
}

TEST(GradientTape, WorksInsideATracedFunction) {
  const tf::Variable w(1.F);
  const auto step = tf::function([&](const tf::Tensor& x) {
    tf::GradientTape tape;
    w.assign_sub(0.25 * tape.gradient(tf::reduce_mean(tf::square(w * x)), w));
  });
  step(tf::constant({1.F, 1.F}));
  step(tf::constant({1.F, 1.F}));
  EXPECT_TRUE(is_close(w, 0.25));
}

TEST(GradientTape, FollowsOnlyWhatItWatches) {
  const tf::Variable w(3.F);
  const tf::Tensor x = tf::constant(2.F);
  tf::GradientTape tape({.watch_accessed_variables = false});
  tape.watch(x);
  const auto gradients = tape.gradient(w * x, {x, w});
  EXPECT_TRUE(is_close(gradients[0], 3));
  EXPECT_FALSE(gradients[1].defined());
}

TEST(GradientTape, AnswersOnceUnlessPersistent) {
  const tf::Variable x(3.F);
  tf::GradientTape once;
  tf::GradientTape persistent({.persistent = true});
  const tf::Tensor y = x * x;
  const tf::Tensor z = y * y;
  EXPECT_TRUE(is_close(once.gradient(y, x), 6));
  EXPECT_THAT([&] { once.gradient(y, x); }, throws<tf::FailedPreconditionError>("persistent"));
  EXPECT_TRUE(is_close(persistent.gradient(z, x), 108));
  EXPECT_TRUE(is_close(persistent.gradient(z, y), 18));
}

TEST(GradientTape, NestsForHigherDerivatives) {
  const tf::Variable x(2.F);
  tf::GradientTape third;
  tf::GradientTape second;
  tf::GradientTape first;
  EXPECT_TRUE(is_close(third.gradient(second.gradient(first.gradient(x * x * x * x, x), x), x), 48));
}

TEST(GradientTape, PausedAndStoppedPathsAreConstants) {
  const tf::Variable x(3.F);
  tf::GradientTape tape;
  const tf::Tensor unrecorded = [&] {
    const tf::Scope paused = tape.stop_recording();
    return x * x;
  }();
  EXPECT_TRUE(is_close(tape.gradient(x * unrecorded + x * tf::stop_gradient(x), x), 12));
}

TEST(GradientTape, UnconnectedSourcesGetNothingOrZeros) {
  const tf::Variable used(1.F);
  const tf::Variable unused({1.F, 2.F});
  const tf::Tensor integer = tf::constant(2);
  tf::GradientTape tape({.persistent = true});
  tape.watch(integer);
  const tf::Tensor y = used * tf::cast(integer, tf::float32);
  EXPECT_FALSE(tape.gradient(y, unused).defined());
  EXPECT_FALSE(tape.gradient(y, integer).defined());
  EXPECT_TRUE(is_close(tape.gradient(y, unused, {.unconnected_gradients = "zero"}), {0, 0}));
}

TEST(GradientTape, OutputGradientsWeighTheTarget) {
  const tf::Variable x({1.F, 2.F});
  tf::GradientTape tape({.persistent = true});
  const tf::Tensor y = x * x;
  EXPECT_TRUE(is_close(tape.gradient(y, x, {.output_gradients = tf::constant({10.F, -1.F})}), {20, -4}));
  EXPECT_THROW(tape.gradient(y, x, {.output_gradients = tf::ones({3})}), tf::InvalidArgumentError);
}

TEST(GradientTape, UsesTheValueThatWasRead) {
  const tf::Variable x(3.F);
  tf::GradientTape tape;
  const tf::Tensor y = x * x;
  x.assign_add(100);
  EXPECT_TRUE(is_close(tape.gradient(y, x), 6));
}

TEST(GradientTape, RecordsOnlyItsOwnThread) {
  const tf::Variable x(3.F);
  tf::GradientTape tape;
  tf::Tensor elsewhere;
  on_threads(1, [&](int) { elsewhere = x * x; });
  EXPECT_TRUE(is_close(tape.gradient(elsewhere + x, x), 1));
}

TEST(GradientTape, AnOpWithoutARuleIsNamed) {
  const tf::Variable x(3.F);
  tf::GradientTape tape;
  const tf::Tensor y = tf::raw_ops::NextAfter(x, x);
  EXPECT_THAT([&] { tape.gradient(y, x); }, throws<tf::NotFoundError>("NextAfter has no gradient rule"));
}
