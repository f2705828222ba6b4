#include "tfcpp/keras/layers/input.h"

#include "keras/config/convert.h"
#include "keras/layer/state.h"
#include "keras/models/node.h"

namespace tfcpp::keras {
namespace layers {

InputLayer::InputLayer(const Shape& shape, const InputOptions& options)
    : Layer({.dtype = options.dtype, .name = options.name}) {
  if (!shape.has_rank())
    throw InvalidArgumentError("input: expected a shape of known rank. Use -1 for a size that varies");
  const TensorSpec spec{Shape{options.batch_size}.concatenate(shape), options.dtype};
  set_specs(spec, spec);
}

KerasTensors InputLayer::outputs() const {
  if (const auto node = LayerAccess::first_node(*this)) return KerasTensor(node, 0);
  return LayerAccess::connect(
      {.layer = Handle(std::const_pointer_cast<Layer>(shared_from_this())), .outputs = output_specs()});
}

Config InputLayer::get_config() const {
  return Config::dict({{"batch_shape", to_config(output_shape())}, {"dtype", to_config(dtype())}, {"name", name()}});
}

Handle<InputLayer> input_layer(const Shape& shape, const InputOptions& options) {
  return make<InputLayer>(shape, options);
}

}  // namespace layers

KerasTensor input(const Shape& shape, const InputOptions& options) {
  return layers::input_layer(shape, options)->output();
}

}  // namespace tfcpp::keras
