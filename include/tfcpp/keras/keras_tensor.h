#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tfcpp/keras/handle.h"
#include "tfcpp/keras/settings.h"

namespace tfcpp::keras {

class Layer;
struct Node;

/// Stands for a tensor while a functional model is put together: one result of calling a layer on other such tensors.
class KerasTensor {
 public:
  /// No tensor, as Python's `None`.
  KerasTensor() = default;
  KerasTensor(std::shared_ptr<const Node> node, std::size_t index) : node_(std::move(node)), index_(index) {}

  bool defined() const { return node_ != nullptr; }
  const TensorSpec& spec() const;
  const Shape& shape() const { return spec().shape; }
  DType dtype() const { return spec().dtype; }
  /// The call that made it, and which of that call's results it is.
  const Node& node() const;
  std::size_t index() const { return index_; }
  const Handle<Layer>& layer() const;
  /// The identity that copies share.
  const void* id() const { return &spec(); }

  // Indexing, as of a `Tensor`. It adds an operation to the model.
  KerasTensor operator[](const Index& position) const { return subscript({position}); }
  template <std::convertible_to<Index>... Indices>
  KerasTensor operator()(const Indices&... indices) const {
    return subscript({Index(indices)...});
  }
  KerasTensor subscript(const std::vector<Index>& indices) const;

 private:
  std::shared_ptr<const Node> node_;
  std::size_t index_ = 0;
};

struct InputOptions {
  /// A stateful layer needs it.
  std::int64_t batch_size = -1;
  DType dtype = backend::floatx();
  std::string name{};
};
/// A model's input. `shape` is that of one sample, with -1 for a size that varies.
KerasTensor input(const Shape& shape, const InputOptions& options = {});

}  // namespace tfcpp::keras
