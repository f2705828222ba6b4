#include "tfcpp/keras/sequential.h"

#include "keras/models/graph_rules.h"
#include "tfcpp/keras/layers/input.h"

namespace tfcpp::keras {

Sequential::Item::Item(const KerasTensor& tensor) : layer(tensor.layer()) {
  if (is_model_input(tensor)) return;
  throw InvalidArgumentError("Expected a model's input to come from keras::input, got the result of layer '",
                             layer->name(), "'");
}

void Sequential::add(const Item& item) {
  if (dynamic_cast<const layers::InputLayer*>(&*item.layer) != nullptr) {
    if (!input_.empty() || !children().empty())
      throw InvalidArgumentError("Sequential '", name(), "': expected keras::input only in first place");
    outputs_ = input_ = item.layer->outputs();
    set_specs(item.layer->output_specs(), item.layer->output_specs());
  } else {
    require_unused_name(*this, item.layer);
    const KerasTensors outputs = input_.empty() ? KerasTensors() : item.layer->call_all(outputs_);
    TensorSpecs specs = outputs.map([](const KerasTensor& output) { return output.spec(); });
    if (input_.empty() && built()) specs = item.layer->compute_output_spec(output_specs());
    append_layer("layers", item.layer);
    outputs_ = outputs;
    set_specs(input_specs(), specs);
  }
  forget_traces();
}

KerasTensors Sequential::inputs() const { return input_.empty() ? Model::inputs() : input_; }
KerasTensors Sequential::outputs() const { return input_.empty() ? Model::outputs() : outputs_; }

Tensors Sequential::call_list(const Tensors& inputs, const CallOptions& options) {
  if (children().empty()) throw FailedPreconditionError("it has no layers. Give it some with `add`");
  Tensors x = inputs;
  for (const Child& child : children()) x = child.layer->call_all(x, options);
  return x;
}

Tensors Sequential::convert_inputs(const Tensors& inputs) const {
  return input_.empty() ? inputs : conform_to_inputs(inputs, input_);
}

Handle<Sequential> sequential(const std::vector<Sequential::Item>& layers, const LayerOptions& options) {
  const auto model = make<Sequential>(options);
  for (const Sequential::Item& item : layers) model->add(item);
  return model;
}

}  // namespace tfcpp::keras
