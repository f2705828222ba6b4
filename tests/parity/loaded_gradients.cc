// Usage: loaded_gradients MODEL INPUT.npy OUT.npz
// Saves the gradient of a loaded model's squared output for each trainable variable, found eagerly and in a trace.
#include <iostream>

#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/load/model.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/math.h"

namespace tf = tfcpp;

int main(int /*argc*/, char** argv) try {
  const tf::LoadedModel model = tf::load(argv[1]);
  const std::vector<tf::Variable> weights = model.trainable_variables();
  const auto gradients = [&](const tf::Tensor& x) {
    tf::GradientTape tape;
    return tape.gradient(tf::reduce_sum(tf::square(model(x))), weights);
  };
  const tf::Tensor x = tf::np::load(argv[2]);
  const tf::TensorSpec any_batch{x.shape().with_dim(0, -1), x.dtype()};
  const std::map<std::string, std::vector<tf::Tensor>> ways{
      {"eager", gradients(x)},
      {"traced", tf::function(gradients)(x)},
      {"any_batch", tf::function(gradients, {.input_signature = {any_batch}})(x)},
  };
  std::map<std::string, tf::Tensor> results;
  for (const auto& [way, values] : ways) {
    for (std::size_t i = 0; i < weights.size(); ++i) results[way + ' ' + weights[i].name()] = values[i];
  }
  tf::np::savez(argv[3], results);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
