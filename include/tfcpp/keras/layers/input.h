#pragma once

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

/// Where a model's input comes from. `keras::input` makes one, and summaries and files list it as a layer.
class InputLayer : public Layer {
 public:
  explicit InputLayer(const Shape& shape, const InputOptions& options = {});

  KerasTensors outputs() const override;
  Config get_config() const override;

 private:
  Tensors call_list(const Tensors& inputs, const CallOptions& /*options*/) override { return inputs; }
};
Handle<InputLayer> input_layer(const Shape& shape, const InputOptions& options = {});

}  // namespace tfcpp::keras::layers
