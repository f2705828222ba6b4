#pragma once

#include <iosfwd>
#include <tuple>

#include "tfcpp/core/operand.h"

namespace tfcpp {

/// A tensor that is zero except at `indices`. Most ops expect those in row-major order: see `sparse::reorder`.
class SparseTensor {
 public:
  SparseTensor() = default;
  /// `indices` has a row for each of the `values`, and a column for each axis of `dense_shape`.
  SparseTensor(const Operand& indices, const Operand& values, const Operand& dense_shape);

  const Tensor& indices() const { return indices_; }
  const Tensor& values() const { return values_; }
  const Tensor& dense_shape() const { return dense_shape_; }
  DType dtype() const { return values_.dtype(); }
  /// As much of `dense_shape` as is known without running a graph.
  Shape shape() const;
  SparseTensor with_values(const Operand& new_values) const { return {indices_, new_values, dense_shape_}; }

  auto components() { return std::tie(indices_, values_, dense_shape_); }
  auto components() const { return std::tie(indices_, values_, dense_shape_); }

 private:
  Tensor indices_;
  Tensor values_;
  Tensor dense_shape_;
};

/// The dense side broadcasts to the sparse one, whose zeros stay zeros.
SparseTensor operator*(const SparseTensor& a, const Operand& b);
SparseTensor operator/(const SparseTensor& a, const Operand& b);

std::ostream& operator<<(std::ostream& out, const SparseTensor& tensor);

}  // namespace tfcpp
