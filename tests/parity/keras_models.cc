// keras_models MODEL OPTIMIZER FOLDER: makes a model from seed 7, loads python.weights.h5 if the folder has it, and
// fits on each x and y of data.npz in turn. It writes cpp.weights.h5, and what it saw to results.npz.
#include <filesystem>
#include <iostream>

#include "tests/keras/subclasses.h"
#include "tests/keras/workloads.h"
#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

namespace {

/// Has a shared layer, a nested model and branches of unequal depth.
keras::Handle<keras::Model> tangled() {
  const auto input = keras::input({4});
  const auto shared = layers::dense(4, {.activation = "tanh"});
  const auto nested = keras::sequential({layers::dense(6), layers::dropout(0.25), layers::dense(4)});
  const auto shallow = layers::dense(4)(input);
  const auto sibling = layers::dense(4)(input);
  const auto deep = shared(nested(shared(input)));
  return keras::model(input, layers::dense(10)(layers::add()({sibling, deep, shallow})));
}

keras::Handle<keras::Model> model_named(const std::string& name) {
  if (name == "tangled") return tangled();
  if (name == "subclass") return keras::make<tf::testing::Classifier>();
  if (name == "xor") return keras::sequential({layers::dense(8, {.activation = "tanh"}), layers::dense(1)});
  return tf::workloads::model_named(name, 0);
}

keras::Handle<keras::Optimizer> optimizer_named(const std::string& name) {
  if (name == "sgd") return keras::optimizers::sgd({.learning_rate = 0.01, .momentum = 0.9});
  if (name == "amsgrad") return keras::optimizers::adam({.amsgrad = true});
  if (name == "centered") return keras::optimizers::rmsprop({.momentum = 0.5, .centered = true});
  return keras::Optimizer::get(name);
}

void run(const std::string& name, const std::string& optimizer, const std::filesystem::path& folder) {
  const auto data = tf::np::load_npz(folder / "data.npz");
  const tf::Tensor& x = data.at("x");
  keras::set_random_seed(7);
  const auto model = model_named(name);
  model->compute_output_shape(x[0].shape());
  keras::Handle<keras::Loss> loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true});
  if (name == "xor") loss = keras::losses::mean_squared_error();
  model->compile({.optimizer = optimizer_named(optimizer), .loss = loss, .metrics = {"accuracy"}});
  if (exists(folder / "python.weights.h5")) model->load_weights(folder / "python.weights.h5");

  std::map<std::string, tf::Tensor> results;
  const auto note = [&](const std::string& kind, const std::vector<tf::Variable>& variables) {
    for (std::size_t i = 0; i < variables.size(); ++i) results[kind + std::to_string(i)] = variables[i];
  };
  note("first_weight", model->weights());
  note("first_state", model->optimizer()->variables());
  const keras::FitOptions options{.batch_size = data.at("batch_size").item<std::int64_t>(),
                                  .verbose = 0,
                                  .validation_split = data.at("validation_split").item<double>(),
                                  .shuffle = false};
  std::map<std::string, std::vector<double>> figures;
  for (std::int64_t i = 0; i < x.shape()[0]; ++i) {
    const keras::History fitted = model->fit(x[i], data.at("y")[i], options);
    for (const auto& [figure, values] : fitted.history) figures[figure].push_back(values.at(0));
  }
  for (const auto& [figure, values] : figures) results[figure] = tf::constant(values);
  note("last_weight", model->weights());
  note("last_state", model->optimizer()->variables());
  results["predictions"] = model->predict(x[0], {.verbose = 0});
  tf::np::savez(folder / "results.npz", results);
  model->save_weights(folder / "cpp.weights.h5");
  for (const auto& layer : model->layers()) std::cout << layer->name() << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  run(args.at(0), args.at(1), args.at(2));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
