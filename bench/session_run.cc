// Runs a small graph with Session::run and with TF_SessionRun by turns.
// Usage: bench_session_run pool|inline, for whether libtensorflow runs ops on its pool or on the caller's thread.
#include "bench/c_api_peer.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/nn.h"

namespace tf = tfcpp;

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: bench_session_run pool|inline");
  // Small whole numbers, so that both sides give the same bits.
  const tf::Tensor input = tf::reshape(tf::range(16.F), {1, 16});
  const tf::Tensor weights = tf::reshape(tf::range(256.F) % 5 - 2, {16, 16});
  const tf::Graph graph;
  tf::Tensor x;
  const tf::Tensor y = [&] {
    const auto scope = graph.as_default();
    x = tf::placeholder(tf::float32, {-1, 16}, {"x"});
    const tf::Tensor hidden = tf::nn::relu(tf::nn::bias_add(tf::matmul(x, weights), tf::ones({16})));
    return tf::reduce_sum(hidden * hidden, {.axis = 1, .name = "y"});
  }();
  const tf::Session session(graph);
  const auto ours = [&] { return session.run(y, {{x, input}}); };
  // The C API at its fastest: the input and the graph's endpoints are made once.
  tf::bench::CApiSession peer(argv[1]);
  peer.load_graph(graph.as_graph_def().to_bytes());
  const auto theirs = [&, fed = tf::bench::copy_of(input), feed = peer.endpoint("x"), fetch = peer.endpoint("y")] {
    return peer.run(feed, fed, fetch);
  };
  if (!tf::bench::holds(theirs(), ours())) throw std::runtime_error("the two results differ");
  tf::bench::print_rounds(ours, theirs);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
