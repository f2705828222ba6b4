#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tfcpp/core/shape.h"
#include "tfcpp/keras/handle.h"

namespace tfcpp::keras {

class Layer;

/// Stands for a tensor while a functional model is put together: the result of calling a layer on other such tensors.
class KerasTensor {
 public:
  KerasTensor(const TensorSpec& spec, const Handle<Layer>& layer, std::vector<KerasTensor> inputs);
  // Declared so that a move copies, and leaves its source usable.
  KerasTensor(const KerasTensor&) = default;
  KerasTensor& operator=(const KerasTensor&) = default;
  ~KerasTensor() = default;

  const TensorSpec& spec() const;
  const Shape& shape() const { return spec().shape; }
  DType dtype() const { return spec().dtype; }
  /// The layer that made it, and what that was called on: nothing, for a model's input.
  const Handle<Layer>& layer() const;
  const std::vector<KerasTensor>& inputs() const;
  /// The identity that copies share.
  const void* id() const { return node_.get(); }

 private:
  struct Node;
  std::shared_ptr<const Node> node_;
};

struct InputOptions {
  DType dtype = float32;
  std::string name{};
};
/// A model's input. `shape` is that of one sample, with -1 for a size that varies.
KerasTensor input(const Shape& shape, const InputOptions& options = {});

}  // namespace tfcpp::keras
