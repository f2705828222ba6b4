#pragma once

// Exchange with Eigen, 3.4 or later.
#include <Eigen/Core>

#include "tfcpp/core/tensor.h"

namespace tfcpp::interop {

template <class T>
using RowMajorMatrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Evaluates any matrix, array or expression straight into a new tensor. A type that is a vector gives rank 1.
template <class Derived>
Tensor from_eigen(const Eigen::DenseBase<Derived>& source) {
  using T = Derived::Scalar;
  const Shape shape = Derived::IsVectorAtCompileTime ? Shape{source.size()} : Shape{source.rows(), source.cols()};
  Tensor tensor = Tensor::uninitialized(dtype_of<T>, shape);
  Eigen::Map<RowMajorMatrix<T>>(tensor.mutable_values<T>().data(), source.rows(), source.cols()) =
      source.derived().matrix();
  return tensor;
}

/// A view of a matrix, or of a vector as one column, that lasts as long as `tensor`. Assign it to a matrix for a copy.
template <Element T>
Eigen::Map<const RowMajorMatrix<T>> eigen_view(const Tensor& tensor) {
  const Shape& shape = tensor.shape();
  if (shape.rank() != 1 && shape.rank() != 2)
    throw InvalidArgumentError("eigen_view: expected a vector or a matrix, got shape ", shape);
  return {tensor.values<T>().data(), shape[0], shape.rank() == 2 ? shape[1] : 1};
}
template <Element T>
void eigen_view(const Tensor&&) = delete;  // The view would dangle.

}  // namespace tfcpp::interop
