#include "tfcpp/numpy/indexing.h"

#include "support/expect.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/graph_ops.h"

namespace {

TEST(NumpyIndexing, ASessionRefusesAnIndexThatWouldReachTheNextRow) {
  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  const tf::Tensor column = tf::placeholder(tf::int32, tf::Shape());
  const tf::Tensor item = tf::np::getitem(tf::constant({{1, 2}, {3, 4}}), {tf::TensorIndex(0), column});
  const tf::Session session(graph);
  EXPECT_TRUE(is_close(session.run(item, {{column, -1}}), 2));
  EXPECT_THAT([&] { session.run(item, {{column, 2}}); }, throws<tf::InvalidArgumentError>("out of bounds for axis 1"));
}

}  // namespace
