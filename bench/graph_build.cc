// Prints the seconds that it takes to build a graph of the given number of nodes, as graph_build.py does.
#include <iostream>

#include "bench/seconds.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/math.h"

namespace tf = tfcpp;

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: bench_graph_build NODES");
  const std::size_t nodes = std::stoul(argv[1]);
  const tf::Graph graph;
  const auto scope = graph.as_default();
  const double seconds = tf::bench::seconds([&] {
    tf::Tensor h = tf::placeholder(tf::float32, {-1, 8});
    for (std::size_t i = 0; i < nodes / 5; ++i)
      h = tf::tanh(tf::matmul(h, h, {.transpose_a = true}) * tf::constant(0.5) + h);
  });
  if (graph.get_operations().size() != nodes + 1) throw std::runtime_error("the graph has the wrong number of nodes");
  std::cout << seconds << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
