#include "support/expect.h"
#include "tfcpp/autodiff/gradients.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/ops/graph_ops.h"

namespace {

using tf::Tensor;

Tensor two_lookups(const Tensor& table) {
  const Tensor first = tf::reduce_sum(tf::gather(table, {{2, 2}}) * tf::constant({1., 2.}));
  return first + tf::reduce_sum(tf::gather(table, 0));
}

TEST(SparseGradient, HoldsOnlyTheRowsThatWereRead) {
  const tf::Variable table(tf::ones({4, 2}));
  tf::GradientTape tape({.persistent = true});
  const Tensor y = two_lookups(table);
  const tf::Gradient gradient = tape.sparse_gradient(y, table);
  ASSERT_NE(gradient.slices(), nullptr);
  EXPECT_TRUE(is_close(gradient.slices()->indices, {0, 2, 2}));
  EXPECT_TRUE(is_close(gradient.slices()->values, {{1, 1}, {1, 2}, {1, 2}}));
  EXPECT_TRUE(is_close(gradient.slices()->dense_shape, {4, 2}));
  EXPECT_TRUE(is_close(gradient.to_dense(), {{1, 1}, {0, 0}, {2, 4}, {0, 0}}));
  EXPECT_TRUE(is_close(tape.gradient(y, table), gradient.to_dense()));
}

TEST(SparseGradient, IsDenseOnceAnyPartIs) {
  const tf::Variable table(tf::ones({3, 2}));
  const tf::Variable unused(1.F);
  tf::GradientTape tape;
  const auto gradients = tape.sparse_gradient(two_lookups(table) + tf::reduce_sum(table), {table, unused});
  EXPECT_EQ(gradients[0].slices(), nullptr);
  EXPECT_TRUE(is_close(gradients[0].to_dense(), {{2, 2}, {1, 1}, {3, 5}}));
  EXPECT_FALSE(gradients[1].defined());
}

TEST(SparseGradient, NeverBuildsTheTable) {
  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  // It would take 8 TB, and is not even fed.
  const Tensor table = tf::placeholder(tf::float32, {1'000'000'000'000, 2});
  const Tensor rows = tf::gather(table, tf::constant({999'999'999'999, 7}, {.dtype = tf::int64}));
  const tf::Gradient gradient = tf::sparse_gradients({rows}, {table})[0];
  ASSERT_NE(gradient.slices(), nullptr);
  EXPECT_TRUE(is_close(tf::Session().run(gradient.slices()->values), {{1, 1}, {1, 1}}));
  EXPECT_TRUE(is_close(tf::Session().run(gradient.slices()->dense_shape), {1'000'000'000'000, 2}));
}

TEST(SparseGradient, OptimizersStepAsWithTheDenseOneIfNoRowRepeats) {
  namespace optimizers = tf::keras::optimizers;
  const auto trained = [](const tf::keras::Handle<tf::keras::Optimizer>& optimizer, bool sparse) {
    const tf::Variable table(tf::ones({4, 2}));
    const tf::Variable scale(2.F);
    const auto step = [&] {
      tf::GradientTape tape;
      const Tensor loss = tf::reduce_sum(tf::gather(table, {{2, 0}}) * tf::constant({1., 2.})) * scale;
      if (sparse)
        optimizer->apply(tape.sparse_gradient(loss, {table, scale}), {table, scale});
      else
        optimizer->apply(tape.gradient(loss, {table, scale}), {table, scale});
    };
    step();
    tf::function(step)();
    EXPECT_TRUE(is_close(optimizer->iterations(), 2));
    return table * scale;
  };
  const auto expect_same = [&](auto make) {
    EXPECT_TRUE(is_close(trained(make(), true), trained(make(), false), 1e-6));
  };
  expect_same([] { return optimizers::sgd(); });
  expect_same([] { return optimizers::sgd({.momentum = 0.9}); });
  expect_same([] { return optimizers::adam(); });
}

}  // namespace
