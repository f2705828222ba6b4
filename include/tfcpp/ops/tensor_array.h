#pragma once

#include "tfcpp/core/operand.h"

namespace tfcpp {

struct TensorArrayOptions {
  Operand size = 0;
  /// Whether a write past the end makes it longer.
  bool dynamic_size = false;
  /// Whether all elements must have the shape of the first that is written.
  bool infer_shape = true;
  Shape element_shape = Shape::unknown();
};

/// A list of tensors that a loop can fill. It is a value: a write returns a new array and leaves the old one as it was.
/// An element that was never written reads as zeros.
class TensorArray {
 public:
  explicit TensorArray(DType dtype, const TensorArrayOptions& options = {});

  [[nodiscard]] TensorArray write(const Operand& index, const Operand& value) const;
  /// The array of the rows of `value`.
  [[nodiscard]] TensorArray unstack(const Tensor& value) const;
  /// Writes each row of `value` at its index.
  [[nodiscard]] TensorArray scatter(const Operand& indices, const Tensor& value) const;

  Tensor read(const Operand& index) const;
  Tensor stack() const;
  Tensor gather(const Operand& indices) const;
  Tensor size() const;

  DType dtype() const { return dtype_; }
  const Shape& element_shape() const { return element_shape_; }

  /// The variant tensor that holds the list. Loops and traced functions carry the array by it.
  Tensor& flow() { return flow_; }
  const Tensor& flow() const { return flow_; }
  /// Forgets what does not also hold for `other`, since after a branch the flow may be that of either.
  void generalize(const TensorArray& other);

 private:
  TensorArray holding(const TensorSpec& element) const;
  Tensor with_static_shape(const Tensor& elements, std::optional<std::int64_t> count) const;

  DType dtype_;
  bool dynamic_size_;
  bool infer_shape_;
  Shape element_shape_;
  std::int64_t static_size_ = -1;
  Tensor flow_;
};

}  // namespace tfcpp
