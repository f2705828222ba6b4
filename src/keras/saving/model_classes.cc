// Sequential models and inputs, as files describe them.
#include "keras/config/builtin.h"
#include "keras/layer/state.h"
#include "tfcpp/keras/functional.h"
#include "tfcpp/keras/layers/input.h"
#include "tfcpp/keras/sequential.h"

namespace tfcpp::keras {
namespace {

Handle<layers::InputLayer> input_from_config(Config config) {
  const auto shape = take_argument<Shape>(config, "batch_shape");
  auto options = take_options<InputOptions>(config);
  require_no_other_options(config);
  options.batch_size = shape[0];
  return layers::input_layer(shape[slice(1, none)], options);
}

}  // namespace

Config Sequential::get_config() const {
  Config config = Model::get_config();
  Config& saved = config.set("layers", Config::list());
  if (!input_.empty()) saved.append(serialize(*input_[0].layer()));
  for (const Child& child : children()) saved.append(serialize(*child.layer));
  if (input_.empty() && built() && input_specs().size() == 1) {
    // Python keeps the input that it was built for in the same way.
    const TensorSpec spec = input_specs()[0];
    const auto input =
        layers::input_layer(spec.shape[slice(1, none)], {.dtype = spec.dtype, .name = name() + "_input"});
    saved.items().insert(saved.items().begin(), serialize(*input));
  }
  return config;
}

Handle<Sequential> Sequential::from_config(const Config& config) {
  Config rest = config;
  const auto options = take_options<LayerOptions>(rest);
  const auto model = sequential({}, {.dtype = options.dtype, .name = options.name});
  for (const Config& layer : config.at("layers").items()) model->add(deserialize<Layer>(layer));
  LayerAccess::set_own_trainable(*model, options.trainable);
  if (!model->built() && config["build_input_shape"].is_list())
    model->compute_output_spec(TensorSpec{keras::from_config<Shape>(config["build_input_shape"])});
  return model;
}

ClassList model_classes() {
  return {class_entry<layers::InputLayer>(input_from_config), class_entry<Sequential>(Sequential::from_config),
          class_entry<Functional>(Functional::from_config)};
}

}  // namespace tfcpp::keras
