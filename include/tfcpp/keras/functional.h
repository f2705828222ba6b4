#pragma once

#include <vector>

#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

/// The graph of layers that leads from a `keras::input` to an output.
class Functional : public Model {
 public:
  Functional(const KerasTensor& input, const KerasTensor& output, const LayerOptions& options = {});

  /// Every tensor of the graph, each after those that it is computed from: the input first and the output last.
  const std::vector<KerasTensor>& tensors() const { return tensors_; }

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;
  Tensor convert_input(const Tensor& input) const override;

 private:
  std::vector<KerasTensor> tensors_;
};

/// Python's `keras.Model(input, output)`.
Handle<Functional> model(const KerasTensor& input, const KerasTensor& output, const LayerOptions& options = {});

}  // namespace tfcpp::keras
