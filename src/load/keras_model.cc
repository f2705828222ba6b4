// A Keras file as a loaded model, whose one signature is a trace of it.
#include "load/readers.h"
#include "tfcpp/keras/saving.h"
#include "tfcpp/saving/saved_model.h"

namespace tfcpp::loading {

ModelData read_keras_model(const std::filesystem::path& path) {
  const keras::Handle<keras::Model> model = keras::load_model(path, {.compile = false});
  const saved_model::NamedFunction serving = keras::serving_function(*model);

  // A signature's arguments and results are in the order of their keys.
  Signature::Data signature{.key = "serving_default", .inputs = {}, .outputs = {}, .defaults = {}, .route = {}};
  const std::vector<TensorSpec> specs = serving.function.input_specs();
  for (std::size_t i = 0; i < specs.size(); ++i) signature.inputs[serving.inputs[i]] = specs[i];
  std::vector<TensorSpec> sorted;
  std::ranges::copy(std::views::values(signature.inputs), std::back_inserter(sorted));
  const auto body = [&](const std::vector<Tensor>& given) {
    std::vector<Tensor> arguments;
    arguments.reserve(given.size());
    for (const std::string& name : serving.inputs)
      arguments.push_back(given[std::distance(signature.inputs.begin(), signature.inputs.find(name))]);
    NamedTensors named;
    for (const Tensor& result : serving.function(arguments)) {
      const std::size_t i = named.size();
      const std::string key = serving.outputs.empty() ? detail::concat("output_", i) : serving.outputs[i];
      signature.outputs[key] = serving.function.output_specs()[i];
      named[key] = result;
    }
    return std::vector(std::views::values(named).begin(), std::views::values(named).end());
  };
  signature.route = make_function_route(ConcreteFunction(body, sorted, "signature"));
  signature.defaults.resize(specs.size());

  auto data = std::make_shared<LoadedModel::Data>();
  data->format = "Keras model";
  std::set<const void*> trained;
  for (const Variable& weight : model->trainable_weights()) trained.insert(weight.handle().id());
  for (const Variable& weight : model->weights()) {
    data->variables.add({.name = keras::weight_info(weight).path,
                         .path = {},
                         .spec = {weight.shape(), weight.dtype()},
                         .trainable = trained.contains(weight.handle().id()),
                         .made = weight});
  }
  data->finish_with({signature});
  return data;
}

}  // namespace tfcpp::loading
