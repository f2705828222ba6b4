// keras_plots MODEL FOLDER: prints a model's summary, and draws it and a training history for test_keras_plots.py.
#include <cmath>
#include <iostream>

#include "tfcpp/keras/saving.h"
#include "tfcpp/keras/utils/plot.h"

namespace keras = tfcpp::keras;

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const auto model = keras::load_model(args.at(0));
  model->summary();

  const std::string folder = args.at(1) + '/';
  keras::utils::plot_model(model, {.to_file = folder + "plain.svg"});
  for (const std::string direction : {"TB", "BT", "LR", "RL"})
    keras::utils::plot_model(model, {.to_file = folder + direction + ".svg", .rankdir = direction});
  for (const char* file : {"full.svg", "full.dot"}) {
    keras::utils::plot_model(model, {.to_file = folder + file,
                                     .show_shapes = true,
                                     .show_dtype = true,
                                     .show_layer_names = true,
                                     .expand_nested = true,
                                     .show_layer_activations = true,
                                     .show_trainable = true});
  }

  keras::History history;
  history.epoch = {0, 1, 2, 3, 4, 5};
  history.history = {{"loss", {2, 1.25, 1, 0.75, 0.5, 0.25}},
                     {"val_loss", {1.5, 1, 1.25}},
                     {"a<b>&c", {0.1, NAN, 0.3, 0.4, INFINITY, 0.6}},
                     {"learning_rate", std::vector(6, 0.001)}};
  keras::utils::plot_history(history, {.to_file = folder + "history.svg", .validation_freq = 2});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
