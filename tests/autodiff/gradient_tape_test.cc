#include "tfcpp/autodiff/gradient_tape.h"

#include "support/expect.h"
#include "tfcpp/dispatch/function.h"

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
