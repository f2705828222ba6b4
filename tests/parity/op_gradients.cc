// Usage: op_gradients CASES FOLDER
// Writes a graph of every case's objective, and tfcpp's gradients for Python to compare with its own. Prints the cases.
#include <iostream>

#include "tests/autodiff/op_cases.h"
#include "tfcpp/autodiff/gradients.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/graph/graph_def.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/numpy/files.h"

namespace tf = tfcpp;

int main(int /*argc*/, char** argv) try {
  auto cases = tf::testing::read_op_cases(argv[1]);
  std::erase_if(cases, [](const auto& test) { return !test.is_in_python; });

  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  std::vector<tf::Tensor> objectives;
  std::vector<tf::testing::Inputs> inputs;
  for (const auto& test : cases) {
    auto& x = inputs.emplace_back();
    for (const tf::Tensor& value : test.inputs) x.push_back(tf::identity(value));
    std::cout << test.name << '\t' << objectives.emplace_back(tf::testing::objective(test)(x)).name();
    for (const tf::Tensor& input : x) std::cout << '\t' << input.name();
    std::cout << '\n';
  }
  tf::io::write_graph(graph.as_graph_def(), argv[2], "cases.pb", {.as_text = false});

  // A session draws the same seeded numbers as Python's.
  const tf::Session session(graph);
  std::map<std::string, tf::Tensor> results;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const tf::Scope backend = tf::use_backend(cases[i].is_traceable ? tf::Backend::native : tf::Backend::tensorflow);
    const auto values = session.run(tf::gradients(objectives[i], inputs[i], {.unconnected_gradients = "zero"}));
    for (std::size_t k = 0; k < values.size(); ++k) results[inputs[i][k].name()] = values[k];
  }
  tf::np::savez(std::string(argv[2]) + "/gradients.npz", results);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
