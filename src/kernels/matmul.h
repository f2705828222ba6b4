#pragma once

#include "kernels/epilogue.h"
#include "tfcpp/core/shape.h"

namespace tfcpp::kernels {

/// Where the matrices of a batch are in a dense tensor. Strides count elements.
struct Matrices {
  Dims batch_strides{};
  std::int64_t row_stride = 1;
  std::int64_t column_stride = 1;

  friend bool operator==(const Matrices&, const Matrices&) = default;
};

/// A batch of float32 products of `rows` by `depth` and `depth` by `columns`. The result's columns are adjacent.
struct MatMulShape {
  Dims batch{};
  std::int64_t rows = 1;
  std::int64_t depth = 1;
  std::int64_t columns = 1;
  Matrices left{}, right{}, out{};
  bool swapped = false;  ///< Whether the left factor is the op's second input.

  std::int64_t count() const;
  /// Where matrix number `index` of the batch starts.
  std::int64_t offset(const Matrices& matrices, std::int64_t index) const;
};

/// The epilogue's channels are the columns.
Kernel matmul(const MatMulShape& shape, const ProductOptions& options);

}  // namespace tfcpp::kernels
