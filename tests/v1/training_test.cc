#include "v1/common.h"

namespace {

using V1Training = InGraph;

TEST_F(V1Training, GradientDescentStepsAfterTheLossAndEveryGradient) {
  const tf::Variable a(2.0);
  const tf::Variable b(3.0);
  const tf::Variable unused(7.0);
  const tf::Variable step = v1::create_global_step();
  initialize();  // Gradient descent has no state of its own.
  const tf::Tensor rate = tf::placeholder(tf::float32, {});
  const tf::Tensor loss = a * b;
  const tf::Operation train = v1::train::GradientDescentOptimizer(rate).minimize(loss, {.global_step = step});
  EXPECT_EQ(train.name(), "GradientDescent");
  EXPECT_EQ(std::get<tf::Operation>(v1::get_collection(tf::GraphKeys::TRAIN_OP).at(0)), train);
  EXPECT_EQ(v1::global_variables().size(), 4);

  EXPECT_TRUE(is_close(session.run({loss, train}, {{rate, 0.5}})[0], 6));
  EXPECT_TRUE(is_close(session.run(tf::stack({a, b, unused})), {0.5, 2.0, 7.0}));
  EXPECT_TRUE(is_close(session.run(step), 1));
}

TEST_F(V1Training, GradientsCanBeChangedBeforeTheyApply) {
  const tf::Variable a(2.0);
  const tf::Variable b(3.0);
  v1::GradientDescentOptimizer optimizer(1);
  v1::GradsAndVars pairs = optimizer.compute_gradients(a * b, {.var_list = {{a}}, .grad_loss = tf::constant(2.0)});
  ASSERT_EQ(pairs.size(), 1);
  initialize();
  EXPECT_TRUE(is_close(session.run(pairs[0].first), 6));
  pairs[0].first = tf::clip_by_value(pairs[0].first, -1, 1);
  session.run(optimizer.apply_gradients(pairs));
  EXPECT_TRUE(is_close(session.run(tf::stack({a, b})), {1, 3}));
  EXPECT_THAT([&] { optimizer.minimize(tf::constant(1.0)); },
              throws<tf::InvalidArgumentError>("none of the 2 variables"));
}

TEST_F(V1Training, AdamTrainsADenseModelOnTheEngine) {
  const tf::Tensor x = tf::placeholder(tf::float32, {-1, 2});
  const auto hidden = tf::keras::layers::dense(
      8, {.activation = "tanh", .kernel_initializer = tf::keras::initializers::glorot_uniform({.seed = 1})});
  const tf::Variable w =
      v1::get_variable("w", {.shape = {8, 1}, .initializer = v1::glorot_uniform_initializer({.seed = 2})});
  const tf::Tensor loss =
      tf::reduce_mean(tf::square(tf::matmul(hidden(x), w) - tf::constant({{0.0}, {1.0}, {1.0}, {0.0}})));
  v1::AdamOptimizer adam(0.05);
  const tf::Operation train = adam.minimize(loss, {.global_step = v1::create_global_step()});
  EXPECT_EQ(adam.variables().size(), 1 + 2 * 3);
  EXPECT_EQ(v1::global_variables().size(), 3 + 1 + adam.variables().size());

  initialize();
  const tf::Feeds inputs{{x, {{0, 0}, {0, 1}, {1, 0}, {1, 1}}}};
  for (int i = 0; i < 300; ++i) session.run(train, inputs);
  EXPECT_LT(session.run(loss, inputs).item<float>(), 1e-3);
  EXPECT_THAT(session.explain().fallback_ops, testing::IsEmpty());
}

TEST(V1Eager, OptimizersAndAveragesActAtOnce) {
  const tf::Variable w(1.0);
  tf::train::ExponentialMovingAverage averages(0.75);
  averages.apply({w});
  // Adam's first step is its rate, against the gradient's sign.
  v1::AdamOptimizer(0.5).apply_gradients({{tf::constant(30.0), w}});
  averages.apply({w});
  EXPECT_TRUE(is_close(w, 0.5, 1e-5));
  EXPECT_TRUE(is_close(averages.average(w), 0.875, 1e-5));
  EXPECT_THAT([&] { v1::AdamOptimizer().minimize(w * w); }, throws<tf::InvalidArgumentError>("GradientTape"));
}

TEST_F(V1Training, MovingAveragesFollowVariablesAndTensors) {
  const tf::Variable w(8.0, {.name = "w"});
  const tf::Tensor fed = tf::placeholder(tf::float32, {}, {"fed"});
  tf::train::ExponentialMovingAverage averages(0.75);
  EXPECT_THAT([&] { averages.average(w); }, throws<tf::NotFoundError>("'w' has no average"));
  const tf::Operation update = averages.apply({w, fed});
  initialize();
  session.run(w.assign(0));
  session.run(update, {{fed, 4}});
  EXPECT_TRUE(is_close(session.run(tf::stack({averages.average(w), averages.average(fed)})), {6, 1}));
  EXPECT_EQ(averages.variables_to_restore().at("w/ExponentialMovingAverage").name(), "w");
  EXPECT_EQ(averages.variables_to_restore().count("w"), 0);
  EXPECT_THAT([&] { averages.apply({tf::Variable(1)}); }, throws<tf::InvalidArgumentError>("floating"));
}

TEST_F(V1Training, ALateAverageStartsFromThePresentValue) {
  const tf::Variable w(8.0);
  initialize();
  session.run(w.assign(2));
  tf::train::ExponentialMovingAverage averages(0.5);
  averages.apply({w});
  session.run(averages.average(w).initializer());
  EXPECT_TRUE(is_close(session.run(averages.average(w)), 2));
}

}  // namespace
