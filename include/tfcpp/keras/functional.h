#pragma once

#include <memory>
#include <vector>

#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

/// The graph of layers that leads from inputs to outputs. An input may be any tensor of another model.
class Functional : public Model {
 public:
  Functional(const KerasTensors& inputs, const KerasTensors& outputs, const LayerOptions& options = {});

  KerasTensors inputs() const override { return inputs_; }
  KerasTensors outputs() const override { return outputs_; }
  /// Every call in the graph, each after those that it depends on.
  const std::vector<const Node*>& nodes() const { return nodes_; }
  /// Its layers and, in their places between them, the steps from `keras::ops`.
  const std::vector<Handle<Layer>>& operations() const { return operations_; }

  Config get_config() const override;
  static Handle<Functional> from_config(const Config& config);

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
  Tensors convert_inputs(const Tensors& inputs) const override;

 private:
  KerasTensors inputs_;
  KerasTensors outputs_;
  std::vector<const Node*> nodes_;
  std::vector<Handle<Layer>> operations_;
};

/// Python's `keras.Model(inputs, outputs)`.
Handle<Functional> model(const KerasTensors& inputs, const KerasTensors& outputs, const LayerOptions& options = {});

}  // namespace tfcpp::keras
