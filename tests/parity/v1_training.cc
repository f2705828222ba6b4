// v1_training COMMAND FOLDER: the C++ half of test_v1.py, which has the same model.
#include <iostream>

#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;
namespace v1 = tf::v1;

namespace {

using Arrays = std::map<std::string, tf::Tensor>;
using Path = std::filesystem::path;

/// "y" has a branch and a loop that read variables, and "train" takes a step and then moves the averages.
void build_model(const Arrays& inputs, const std::string& optimizer) {
  const tf::Tensor x = tf::placeholder(tf::float32, {-1, 3}, {"x"});
  const auto scope = v1::variable_scope("net");
  const tf::Variable w = v1::get_variable("w", {.initializer = inputs.at("w")});
  const tf::Variable b = v1::get_variable("b", {.shape = {3}, .initializer = tf::constant_initializer(0.1)});
  const auto root = tf::name_scope("");
  const tf::Tensor hidden = tf::cond(tf::reduce_sum(x) > 0, [&] { return x + b; }, [&] { return x - b; });
  const auto [count, y] = tf::while_loop(
      [](const tf::Tensor& i, const tf::Tensor&) { return i < 2; },
      [&](const tf::Tensor& i, const tf::Tensor& h) { return std::tuple(i + 1, tf::tanh(tf::matmul(h, w))); },
      std::tuple(tf::constant(0), hidden));
  const tf::Tensor loss = tf::reduce_mean(tf::square(tf::identity(y, {"y"}) - x), {.name = "loss"});

  const tf::Variable step = v1::create_global_step();
  const auto after = tf::control_dependencies(
      {optimizer == "adam" ? v1::AdamOptimizer(0.05).minimize(loss, {.global_step = step})
                           : v1::GradientDescentOptimizer(0.3).minimize(loss, {.global_step = step})});
  tf::group({tf::train::ExponentialMovingAverage(0.3, {.num_updates = step}).apply({w, b})}, {"train"});
}

/// Takes five steps, then writes every kind of file.
void train_and_write(const tf::Session& session, v1::Saver& saver, const Arrays& inputs, const Path& folder) {
  const tf::Feeds feeds{{"x:0", inputs.at("x")}};
  for (int i = 0; i < 5; ++i) session.run("train", feeds);
  Arrays results{{"y", session.run("y:0", feeds)}};
  for (const tf::Variable& variable : v1::global_variables()) results.emplace(variable.name(), session.run(variable));
  saver.save(session, folder / "ours/model", {.global_step = *v1::get_global_step()});
  saver.export_meta_graph({.filename = folder / "ours/text.meta", .as_text = true});
  const tf::GraphDef frozen = v1::convert_variables_to_constants(session, session.graph().as_graph_def(), {"y"});
  const tf::GraphDef folded = v1::transform_graph(frozen, {"x"}, {"y"}, {"strip_unused_nodes", "fold_constants"});
  tf::io::write_graph(frozen, folder / "ours", "frozen.pb", {.as_text = false});
  tf::io::write_graph(folded, folder / "ours", "frozen.pbtxt");
  tf::np::savez(folder / "results.npz", results);
}

void run_in_graph(const std::string& command, const Path& folder, const Arrays& inputs) {
  const auto building = tf::Graph().as_default();
  const tf::Session session;
  if (command == "adam" || command == "sgd") {
    build_model(inputs, command);
    v1::Saver saver;
    session.run(v1::global_variables_initializer());
    train_and_write(session, saver, inputs, folder);
  } else if (command.ends_with(".meta")) {
    v1::Saver saver = v1::import_meta_graph(folder / command).value();
    saver.restore(session, tf::train::latest_checkpoint(folder).value());
    train_and_write(session, saver, inputs, folder);
  } else {
    tf::import_graph_def(
        v1::freeze_graph(tf::io::read_graph(folder / command), tf::train::latest_checkpoint(folder).value(), {"y"}));
    tf::np::savez(folder / "results.npz", {{"y", session.run("y:0", {{"x:0", inputs.at("x")}})}});
  }
}

Arrays read_checkpoint(const Path& folder) {
  const tf::train::CheckpointReader reader = tf::train::load_checkpoint(folder);
  Arrays tensors;
  for (const auto& [name, shape] : reader.get_variable_to_shape_map()) tensors.emplace(name, reader.get_tensor(name));
  return tensors;
}

Arrays seeded_draws() {
  namespace initializers = tf::keras::initializers;
  const tf::queue::RandomShuffleQueue queue(20, 0, {tf::int32}, {.shapes = {tf::Shape()}, .seed = 4});
  queue.enqueue_many({tf::range(20)});
  return {{"truncated", initializers::truncated_normal({.mean = 1, .seed = 4})(tf::Shape{5, 6})},
          {"tall", initializers::orthogonal({.gain = 2, .seed = 4})(tf::Shape{2, 3, 4})},
          {"wide", initializers::orthogonal({.seed = 4})(tf::Shape{2, 5})},
          {"shuffled", queue.dequeue_many(20)[0]}};
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const Path folder = args.at(1);
  if (args[0] == "read")
    tf::np::savez(folder / "results.npz", read_checkpoint(folder));
  else if (args[0] == "draw")
    tf::np::savez(folder / "results.npz", seeded_draws());
  else
    run_in_graph(args[0], folder, tf::np::load_npz(folder / "inputs.npz"));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
