#include "tfcpp/v1/layers.h"

#include "support/expect.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/v1/losses.h"
#include "tfcpp/v1/optimizers.h"
#include "tfcpp/v1/rnn.h"
#include "tfcpp/v1/variables.h"

namespace {

namespace v1 = tf::v1;

TEST(V1Layers, MovingStatisticsChangeOnlyWithTheUpdateOps) {
  const tf::Graph graph;
  const auto building = graph.as_default();
  const tf::Tensor y =
      v1::layers::batch_normalization(tf::constant({{1.0}, {3.0}}), {.momentum = 0.5, .training = true});
  const tf::Operation train = [&] {
    const auto after = tf::control_dependencies(v1::layers::get_update_ops());
    return v1::GradientDescentOptimizer(0.1).minimize(v1::losses::compute_weighted_loss(y));
  }();
  const tf::Tensor mean = v1::global_variables({.scope = "batch_normalization/moving_mean"}).at(0);
  const tf::Session session(graph);
  session.run(v1::global_variables_initializer());
  session.run(y);
  EXPECT_TRUE(is_close(session.run(mean), tf::Tensor::copy_of(std::vector{0.0F})));
  session.run(train);
  EXPECT_TRUE(is_close(session.run(mean), tf::Tensor::copy_of(std::vector{1.0F})));
}

TEST(V1Layers, OpeningThePresentScopeAgainGoesOnCounting) {
  const tf::Graph graph;
  const auto building = graph.as_default();
  const tf::Tensor x = tf::placeholder(tf::float32, {2, 3});
  v1::layers::dense(x, 1);
  const auto same = v1::variable_scope(v1::get_variable_scope(), {.reuse = v1::AUTO_REUSE});
  v1::layers::dense(x, 1);
  EXPECT_EQ(v1::global_variables().back().name(), "dense_1/bias");
}

TEST(V1Layers, ErrorsNameTheCause) {
  const tf::Graph graph;
  const auto building = graph.as_default();
  const tf::Tensor x = tf::placeholder(tf::float32, {2, -1});
  const auto refuses = [](const char* text) { return throws<tf::InvalidArgumentError>(text); };
  EXPECT_THAT([&] { v1::layers::dense(x, 1); }, refuses("known size"));
  EXPECT_THAT([&] { v1::layers::conv2d(x, 1, 1); }, refuses("4 axes"));
  EXPECT_THAT([&] { v1::losses::compute_weighted_loss(x, {.weights = tf::ones({2})}); }, refuses("rank of the losses"));
  EXPECT_THAT([&] { v1::nn::dynamic_rnn(v1::nn::rnn_cell::BasicRNNCell(1), x); }, refuses("time and features"));
  EXPECT_THAT([] { v1::layers::dense(tf::ones({1, 1}), 1, {.reuse = true}); },
              throws<tf::NotFoundError>("dense/kernel"));
}

}  // namespace
