#pragma once

#include <array>
#include <functional>
#include <memory>

#include "tfcpp/core/tensor.h"

namespace tfcpp::engine {

/// Tensors by index, most of which may be absent. A change makes a new map in logarithmic time and shares the rest
/// with the old one, so a loop that fills a list, and its gradient, take time in proportion to the list's length.
class SparseTensors {
 public:
  /// Undefined if it is absent.
  Tensor at(std::int64_t index) const;
  SparseTensors with(std::int64_t index, const Tensor& value) const;
  /// The entries of both, with `combine` applied where both have one.
  SparseTensors merged(const SparseTensors& other,
                       const std::function<Tensor(const Tensor&, const Tensor&)>& combine) const;

 private:
  struct Node;
  static constexpr int kFanOut = 4;

  std::shared_ptr<const Node> root_;
};

/// The engine's own form of the variant that TensorFlow's TensorList ops pass about.
struct TensorList : Opaque {
  TensorList(DType element_dtype, Shape shape, std::int64_t size)
      : dtype(element_dtype), element_shape(std::move(shape)), length(size) {}

  /// Null if `tensor` is anything else, a list of libtensorflow's included.
  static const TensorList* of(const Tensor& tensor) {
    return tensor.dtype() == variant ? tensor.buffer().object<TensorList>() : nullptr;
  }
  Tensor tensor() const { return {variant, {}, Buffer::hold(std::make_shared<TensorList>(*this))}; }

  /// An element. One that was never written is zeros if its shape is known, and otherwise undefined.
  Tensor at(std::int64_t index, const Shape& asked_shape = Shape::unknown()) const;
  TensorList zeros_like() const;

  DType dtype;
  Shape element_shape;
  std::int64_t length;
  SparseTensors items;
  SparseTensors zero_like;  // An absent item is zeros like the tensor here.
};

}  // namespace tfcpp::engine
