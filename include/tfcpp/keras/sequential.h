#pragma once

#include <optional>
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
    Item(const KerasTensor& tensor) : layer(tensor.layer()), input(tensor) {}

    Handle<Layer> layer;
    std::optional<KerasTensor> input;
  };

  using Model::Model;
  void add(const Item& item);

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;
  Tensor convert_input(const Tensor& input) const override;

 private:
  std::optional<KerasTensor> input_;
};

Handle<Sequential> sequential(const std::vector<Sequential::Item>& layers = {}, const LayerOptions& options = {});

}  // namespace tfcpp::keras
