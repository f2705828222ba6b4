#include "support/expect.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/numpy/random.h"
#include "tfcpp/numpy/statistics.h"
#include "tfcpp/ops/graph_ops.h"

namespace {

namespace np = tf::np;
using tf::Tensor;

TEST(NumpyChecks, RunInASession) {
  const Tensor nothing = tf::zeros({0}, {.dtype = tf::float64});
  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  const Tensor number = tf::placeholder(tf::float64, tf::Shape());
  const Tensor list = tf::placeholder(tf::float64, {-1});
  const Tensor pair = tf::constant({1., 3.});
  const tf::Session session(graph);
  const auto expect_refusal = [&](const Tensor& result, double fed, const std::string& message) {
    const auto run = [&] { session.run(result, {{number, fed}, {list, nothing}}); };
    EXPECT_THAT(run, throws<tf::InvalidArgumentError>(message));
  };
  expect_refusal(np::arange(0, 1, number), 0, "a step other than 0");
  expect_refusal(np::random::normal(0, number), -1, "a scale of 0 or more");
  expect_refusal(np::max(list), 0, "max: expected at least one element");
  expect_refusal(np::average(pair, {.weights = np::ArrayLike(tf::stack({number, -number}))}), 1, "sum to zero");
  expect_refusal(np::quantile(pair, number), -0.5, "quantiles from 0 to 1");
  EXPECT_TRUE(is_close(session.run(np::quantile(pair, number), {{number, 0.5}}), 2));
}

}  // namespace
