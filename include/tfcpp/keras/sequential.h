#pragma once

#include <vector>

#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

/// A stack of layers, each called on the result of the one before.
class Sequential : public Model {
 public:
  /// A layer or, in first place, a `keras::input`. Without an input, the model is built by its first call.
  struct Item {
    template <std::derived_from<Layer> T>
    Item(const Handle<T>& handle) : layer(handle) {}
    Item(const KerasTensor& tensor);

    Handle<Layer> layer;
  };

  using Model::Model;
  void add(const Item& item);

  KerasTensors inputs() const override;
  KerasTensors outputs() const override;

  Config get_config() const override;
  static Handle<Sequential> from_config(const Config& config);

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
  Tensors convert_inputs(const Tensors& inputs) const override;

 private:
  KerasTensors input_;  // Both are empty without a `keras::input`.
  KerasTensors outputs_;
};

Handle<Sequential> sequential(const std::vector<Sequential::Item>& layers = {}, const LayerOptions& options = {});

}  // namespace tfcpp::keras
