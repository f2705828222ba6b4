// Keras layers that call a SavedModel.
#include "tfcpp/load/layers.h"

#include "core/variable_storage.h"
#include "keras/config/builtin.h"
#include "keras/layer/state.h"
#include "keras/saving/file_scope.h"
#include "load/endpoints.h"
#include "load/readers.h"
#include "tfcpp/core/file.h"
#include "tfcpp/ops/math.h"

namespace tfcpp {
namespace {

using loading::Endpoint;

/// `inputs` as the arguments of `endpoint`, or nothing if they do not fit. With `converts`, numbers are cast.
std::optional<std::vector<Tensor>> fitted(const keras::Tensors& inputs, const Endpoint& endpoint, bool converts) {
  const keras::TensorSpecs& specs = endpoint.inputs;
  const bool by_name = inputs.is_dict() && specs.is_dict();
  if (inputs.size() != specs.size() || (by_name && inputs.keys() != specs.keys())) return std::nullopt;
  std::vector<Tensor> arguments;
  for (std::size_t i = 0; i < specs.size(); ++i) {
    const bool casts = converts && is_floating(inputs[i].dtype()) && is_floating(specs[i].dtype);
    if (!inputs[i].shape().is_compatible_with(specs[i].shape) || (inputs[i].dtype() != specs[i].dtype && !casts))
      return std::nullopt;
    arguments.push_back(cast(inputs[i], specs[i].dtype));
  }
  return arguments;
}

keras::Tensors call_endpoint(const std::vector<Endpoint>& traces, const keras::Tensors& inputs) {
  for (const bool converts : {false, true}) {
    for (const Endpoint& trace : traces) {
      const auto arguments = fitted(inputs, trace, converts);
      if (!arguments) continue;
      const std::vector<Tensor> results = trace.route->run(*arguments);
      for (std::size_t i = 0; i < results.size(); ++i) {
        if (results[i].is_symbolic()) results[i].set_shape(trace.outputs[i].shape);
      }
      return keras::Tensors::like(trace.outputs, results);
    }
  }
  const auto describe = [](const keras::TensorSpecs& specs) {
    return detail::concat(detail::join(specs), specs.is_dict() ? " named " : "", detail::join(specs.keys()));
  };
  throw InvalidArgumentError(
      "expected ",
      detail::join(std::views::transform(traces, [&](const Endpoint& trace) { return describe(trace.inputs); }),
                   ", or "),
      ", got ", describe(inputs.map([](const Tensor& input) { return input.spec(); })));
}

/// A model file only names the SavedModel, which is a program.
keras::ClassEntry unless_safe_mode(keras::ClassEntry entry) {
  entry.make = [make = entry.make](const keras::Config& config) {
    if (!keras::FileScope::is_safe_mode()) return make(config);
    throw PermissionDeniedError("it would run the SavedModel ",
                                config[config.contains("handle") ? "handle" : "filepath"],
                                ". If you trust that, pass {.safe_mode = false} to keras::load_model");
  };
  return entry;
}

}  // namespace

namespace keras::layers {

struct SavedModelLayer::Functions {
  Endpoints inference;
  Endpoints training;
  Endpoints penalties;
};

void SavedModelLayer::connect(Endpoints inference, Endpoints training, Endpoints penalties) {
  functions_ = std::make_shared<Functions>(std::move(inference), std::move(training), std::move(penalties));
  std::vector<Variable> used;
  for (const Endpoints* traces : {&functions_->inference, &functions_->training}) {
    for (const Endpoint& trace : *traces) {
      if (trace.route->function() == nullptr)
        throw UnimplementedError("it needs a session, and so cannot be part of a model. Call it with tf::load");
      for (const Tensor& handle : trace.route->function()->captured_inputs()) {
        if (VariableStorage::of(handle) != nullptr) used.push_back(Variable::from_handle(handle));
      }
    }
  }
  LayerAccess::adopt_weights(*this, used);
}

Tensors SavedModelLayer::call_list(const Tensors& inputs, const CallOptions& options) {
  for (const Endpoint& penalty : functions_->penalties) {
    if (trainable()) add_loss(penalty.route->run({}).at(0));
  }
  return call_endpoint(options.training && !functions_->training.empty() ? functions_->training : functions_->inference,
                       inputs);
}

TFSMLayer::TFSMLayer(const std::string& filepath, const TFSMLayerOptions& options)
    : SavedModelLayer(layer_setup(options, "filepath", filepath)) {
  const loading::EndpointFinder model(loading::open(filepath, {}));
  detail::explaining("Cannot make a layer of", filepath, [&] {
    const auto& other = options.call_training_endpoint;
    connect(model.endpoint(options.call_endpoint, {}), other ? model.endpoint(*other, {}) : Endpoints(), {});
  });
}

Handle<TFSMLayer> tfsm_layer(const std::string& filepath, const TFSMLayerOptions& options) {
  return make<TFSMLayer>(filepath, options);
}

}  // namespace keras::layers

namespace hub {

KerasLayer::KerasLayer(const std::string& handle, const KerasLayerOptions& options)
    : SavedModelLayer(keras::layer_setup(options, "handle", handle)), output_key_(options.output_key) {
  if (options.signature ? options.signature_outputs_as_dict == output_key_.has_value()
                        : options.signature_outputs_as_dict)
    throw InvalidArgumentError("KerasLayer: with a signature, expected either output_key or signature_outputs_as_dict");
  const loading::EndpointFinder model(loading::open(resolve(handle), {.tags = options.tags}));
  detail::explaining("Cannot make a layer of", handle, [&] {
    // In the saved object's own order, which files of weights follow.
    for (const char* list : {"trainable_variables", "variables"})
      keras::LayerAccess::adopt_weights(*this, model.listed_variables(list));
    if (options.signature) {
      connect({model.signature(*options.signature)}, {}, {});
    } else {
      connect(model.endpoint("__call__", false), model.endpoint("__call__", true),
              model.listed_functions("regularization_losses"));
    }
  });
}

keras::Tensors KerasLayer::call_list(const keras::Tensors& inputs, const keras::CallOptions& options) {
  const keras::Tensors outputs = SavedModelLayer::call_list(inputs, {.training = options.training && trainable()});
  return output_key_ ? outputs.at(*output_key_) : outputs;
}

keras::Handle<KerasLayer> keras_layer(const std::string& handle, const KerasLayerOptions& options) {
  return keras::make<KerasLayer>(handle, options);
}

}  // namespace hub

keras::ClassList keras::saved_model_layer_classes() {
  return {unless_safe_mode(builtin<layers::tfsm_layer>("filepath")),
          unless_safe_mode(builtin<hub::keras_layer>("handle"))};
}

}  // namespace tfcpp
