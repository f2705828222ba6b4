// saving copy FROM TO: restores the variables that are the root's children in one checkpoint, and writes another.
// saving resume MODEL OPTIMIZER FOLDER: restores the folder's latest checkpoint, fits on data.npz, and saves the next.
// saving export FOLDER: writes the SavedModels "module" and "keras", and "keras.npz" with what that one predicts.
#include <iostream>

#include "tests/keras/subclasses.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/saving/checkpoint_manager.h"
#include "tfcpp/saving/checkpoint_reader.h"
#include "tfcpp/saving/module.h"
#include "tfcpp/saving/saved_model.h"

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;
using tf::Tensor;
using tf::saved_model::signature;

namespace {

void copy(const std::string& from, const std::string& to) {
  const tf::train::CheckpointReader reader(from);
  tf::Module root;
  const auto status = tf::train::Checkpoint(root).read(from);
  for (const auto& [key, dtype] : reader.get_variable_to_dtype_map()) {
    if (!key.ends_with("VARIABLE_VALUE")) continue;
    root.register_variable(key.substr(0, key.find('/')),
                           tf::Variable(Tensor::uninitialized(dtype, reader.get_spec(key).shape)));
  }
  status.assert_consumed();
  tf::train::Checkpoint(root).write(to);
}

keras::Handle<keras::Model> model_named(const std::string& name) {
  if (name == "subclass") return keras::make<tf::testing::Classifier>();
  if (name == "sequential")
    return keras::sequential({layers::dense(5, {.activation = "tanh"}), layers::flatten(), layers::dense(10)});
  const auto input = keras::input({4});
  const auto left = layers::dense(10)(input);
  return keras::model(input, layers::add()({left, layers::dense(10)(layers::dense(4)(input))}));
}

keras::Handle<keras::Optimizer> optimizer_named(const std::string& name) {
  if (name == "sgd") return keras::optimizers::sgd({.momentum = 0.9});
  if (name == "adam") return keras::optimizers::adam({.amsgrad = true});
  return keras::optimizers::rmsprop({.momentum = 0.5, .centered = true});
}

void resume(const std::string& name, const std::string& optimizer, const std::filesystem::path& folder) {
  const auto model = model_named(name);
  model->compile({.optimizer = optimizer_named(optimizer), .loss = "mse"});
  const tf::train::Checkpoint checkpoint({{"model", model}, {"optimizer", model->optimizer()}});
  tf::train::CheckpointManager manager(checkpoint, folder, {.max_to_keep = 2});
  const auto status = checkpoint.restore(manager.latest_checkpoint());
  const auto data = tf::np::load_npz(folder / "data.npz");
  model->fit(data.at("x"), data.at("y"), {.verbose = 0, .shuffle = false});
  status.assert_consumed();
  manager.save();
}

void export_module(const std::filesystem::path& folder) {
  tf::Module root;
  const auto w = root.register_variable("w", tf::Variable({{0.5, -1.0}, {0.25, 0.75}}, {.name = "a weight"}));
  const auto calls = root.register_variable("calls", tf::Variable(0, {.trainable = false}));
  const auto biases = root.register_module("biases", std::vector{tf::Variable({1.0, 2.0})});
  root.register_module("table", std::map<std::string, tf::Variable>{{"word", tf::Variable("hello")}});
  const auto words = root.register_module("words", tf::saved_model::Asset(folder / "words.txt"));
  const tf::Variable stray(3.0);

  const auto affine = tf::function([&](const Tensor& x) { return tf::matmul(x, w) + biases[0]; });
  const auto named = [&](const Tensor& z, const Tensor& a) {
    calls.assign_add(1);
    return std::map<std::string, Tensor>{{"y", affine(z) * a * stray}, {"calls", calls}, {"same", a}};
  };
  const auto loop = [&](const Tensor& x, const Tensor& n) {
    const auto step = [&](const Tensor& h, const Tensor& i) {
      const Tensor next = tf::cond(i < 1, [&] { return tf::tanh(affine(h)); }, [&] { return affine(h); });
      return std::tuple(next, i + 1);
    };
    return std::get<0>(
        tf::while_loop([&](const Tensor&, const Tensor& i) { return i < n; }, step, std::tuple(x, tf::constant(0))));
  };
  const auto scan = [&](const Tensor& x) {
    return tf::scan([&](const Tensor& sum, const Tensor& row) { return tf::tanh(sum * biases[0] + row); }, x,
                    tf::zeros({2}));
  };
  const auto read = [&](const Tensor& wanted) {
    return tf::cond(
        wanted, [&] { return tf::execute("ReadFile", {words.asset_path()})[0]; }, [] { return tf::constant(""); });
  };
  const auto optimizer = keras::optimizers::sgd({.learning_rate = 0.5, .momentum = 0.5});
  const auto train = [&](const Tensor& x) {
    tf::GradientTape tape;
    Tensor loss = tf::reduce_sum(scan(loop(x, tf::constant(3))));
    optimizer->apply({tape.gradient(loss, w)}, {w});
    return loss;
  };
  const tf::TensorSpec rows{{-1, 2}};
  const auto noise = tf::function([] { return tf::random::uniform({3}); });
  tf::saved_model::save(root, folder / "module",
                        {.signatures = {{"serving_default", signature(named, {{"z", rows}, {"a", {}}})},
                                        {"concrete", {affine.get_concrete_function(rows), {"x"}, {"y"}}},
                                        {"loop", signature(loop, {{"x", rows}, {"n", {{}, tf::int32}}})},
                                        {"scan", signature(scan, {{"x", rows}})},
                                        {"train", signature(train, {{"x", rows}})},
                                        {"read", signature(read, {{"wanted", {{}, tf::bool_}}})},
                                        {"noise", {noise.get_concrete_function()}}},
                         .functions = {{"__call__", signature(affine, {{"x", rows}})},
                                       {"named", signature(named, {{"z", rows}, {"a", {}}})}}});
}

void export_keras(const std::filesystem::path& folder) {
  const auto model =
      keras::sequential({keras::input({6, 6, 1}), layers::conv2d(2, 3, {.activation = "relu", .trainable = false}),
                         layers::max_pooling2d(), layers::flatten(), layers::dropout(0.5), layers::dense(3)});
  const Tensor x = tf::random::uniform({5, 6, 6, 1});
  model->compile({.optimizer = "adam", .loss = "mse"});
  model->fit(x, tf::ones({5, 3}), {.verbose = 0});
  tf::saved_model::save(model, folder / "keras",
                        {.signatures = {{"serving_default", signature(model, {{"image", {{-1, 6, 6, 1}}}})}}});
  tf::np::savez(folder / "keras.npz", {{"x", x}, {"y", model(x)}});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.at(0) == "copy") copy(args.at(1), args.at(2));
  if (args.at(0) == "resume") resume(args.at(1), args.at(2), args.at(3));
  if (args.at(0) == "export") {
    export_module(args.at(1));
    export_keras(args.at(1));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
