// The C++ half of keras_harness.py: for each NAME.keras in a folder, computes on NAME.npz and saves the model again.
#include <filesystem>
#include <fstream>

#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/keras/saving.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

using Arrays = std::map<std::string, tf::Tensor>;

std::vector<tf::Tensor> numbered(const Arrays& arrays, const std::string& stem) {
  std::vector<tf::Tensor> list;
  while (arrays.contains(stem + std::to_string(list.size())))
    list.push_back(arrays.at(stem + std::to_string(list.size())));
  return list;
}

/// The outputs, their masks, the added losses, and the gradients of the outputs' products with `cotangents`.
Arrays compute(keras::Model& model, const std::vector<tf::Tensor>& inputs, const std::vector<tf::Tensor>& cotangents,
               bool training) {
  Arrays results;
  tf::GradientTape tape;
  std::vector<tf::Tensor> sources;
  for (const tf::Tensor& input : inputs) {
    if (tf::is_floating(input.dtype())) tape.watch(sources.emplace_back(input));
  }
  for (const tf::Variable& weight : model.trainable_weights()) sources.push_back(weight.handle());

  const keras::Tensors outputs = model.call_all(inputs, {.training = training});
  tf::Tensor total = tf::constant(0.0);
  for (const tf::Tensor& loss : model.losses()) total += tf::cast(tf::reduce_sum(loss), tf::float32);
  results["losses"] = total;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    results["output" + std::to_string(i)] = outputs[i];
    if (keras::mask_of(outputs[i]).defined()) results["mask" + std::to_string(i)] = keras::mask_of(outputs[i]);
    if (tf::is_floating(outputs[i].dtype()))
      total += tf::reduce_sum(tf::cast(outputs[i], tf::float32) * cotangents.at(i));
  }
  const std::vector<tf::Tensor> gradients = sources.empty() ? sources : tape.gradient(total, sources);
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    if (gradients[i].defined()) results["gradient" + std::to_string(i)] = gradients[i];
  }
  return results;
}

void run_case(const std::string& stem) {
  const Arrays given = tf::np::load_npz(stem + ".npz");
  const std::vector<tf::Tensor> inputs = numbered(given, "input");
  const std::vector<tf::Tensor> cotangents = numbered(given, "cotangent");
  const bool training = given.at("training").item<bool>();
  keras::load_model(stem + ".keras")->save(stem + ".again.keras");

  // Each way starts from the file, since a call may change the state.
  for (const std::string way : {"eager", "traced", "any_batch"}) {
    const auto model = keras::load_model(stem + ".keras");
    const auto body = [&](const std::vector<tf::Tensor>& x) { return compute(*model, x, cotangents, training); };
    std::vector<tf::TensorSpec> signature;
    if (way == "any_batch") signature = model->input_specs().items();
    Arrays results = way == "eager" ? body(inputs) : tf::function(body, {.input_signature = signature})(inputs);
    const std::vector<tf::Tensor> weights = model->get_weights();
    for (std::size_t i = 0; i < weights.size(); ++i) results["weight" + std::to_string(i)] = weights[i];
    for (auto& [name, value] : results) {
      if (value.dtype() == tf::bfloat16) value = tf::cast(value, tf::float32);
    }
    tf::np::savez(tf::detail::concat(stem, '.', way, ".npz"), results);
  }
}

}  // namespace

int main(int argc, char** argv) {
  for (const std::string stem : std::span(argv + 1, argc - 1)) {
    try {
      run_case(stem);
    } catch (const tf::Error& error) {
      std::ofstream(stem + ".error") << error.what();
    }
  }
}
