// summaries FOLDER: logs each array of data.npz by the kind that starts its name, to "eager" and from a function to
// "traced". It logs graphs to "graph", and TensorFlow 1's summaries to "v1".
#include <iostream>

#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/v1/summary.h"

namespace tf = tfcpp;
namespace summary = tf::summary;

namespace {

void log_all(const std::map<std::string, tf::Tensor>& data) {
  for (const auto& [name, value] : data) {
    if (name.starts_with("scalar")) summary::scalar(name, value, {.step = 1LL << 40, .description = "*Größe*"});
    if (name.starts_with("text")) summary::text(name, value);
    if (name.starts_with("histogram")) summary::histogram(name, value);
    if (name.starts_with("buckets")) summary::histogram(name, value, {.buckets = 3});
    if (name.starts_with("image")) summary::image(name, value, {.max_outputs = 2});
    if (name.starts_with("audio")) summary::audio(name, value, 8000);
  }
}

void log_session(const std::filesystem::path& folder) {
  const tf::Graph graph;
  const tf::Scope scope = graph.as_default();
  const tf::Scope names = tf::name_scope("outer");
  tf::v1::summary::scalar("a loss", 1.5);
  tf::v1::summary::scalar("a loss", 2.5);
  tf::v1::summary::histogram("weights", {1.0, 2.0, 4.0}, {.family = "layer"});
  const tf::Tensor merged = tf::v1::summary::merge_all();
  tf::v1::summary::FileWriter(folder, {.graph = graph}).add_summary(tf::Session(graph).run(merged), 3);
}

void run(const std::filesystem::path& folder) {
  const auto data = tf::np::load_npz(folder / "data.npz");
  summary::create_file_writer(folder / "eager").set_as_default({.step = 5});
  log_all(data);
  summary::create_file_writer(folder / "traced").set_as_default();
  tf::function(log_all)(data);

  summary::create_file_writer(folder / "graph").set_as_default();
  const tf::Variable weight(2.0);
  const auto scale = tf::function([&](const tf::Tensor& x) { return tf::tanh(x * weight); });
  summary::graph(scale.get_concrete_function(tf::TensorSpec{{-1}}));
  log_session(folder / "v1");
}

}  // namespace

int main(int argc, char** argv) try {
  run(std::vector<std::string>(argv, argv + argc).at(1));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
