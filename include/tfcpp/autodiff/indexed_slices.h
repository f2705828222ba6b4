#pragma once

#include <optional>
#include <utility>

#include "tfcpp/core/tensor.h"

namespace tfcpp {

/// A tensor that is zero but for some rows: row `indices[i]` has `values[i]` added to it. An index may repeat.
struct IndexedSlices {
  Tensor values;
  Tensor indices;
  Tensor dense_shape;

  Tensor to_dense() const;
};

/// A gradient in the form that is cheapest to keep: a tensor, or the rows that gathers read.
class Gradient {
 public:
  Gradient() = default;
  Gradient(Tensor dense) : dense_(std::move(dense)) {}
  Gradient(IndexedSlices slices) : slices_(std::move(slices)) {}

  /// False for an unconnected source.
  bool defined() const { return slices_ || dense_.defined(); }
  /// Null unless it is sparse.
  const IndexedSlices* slices() const { return slices_ ? &*slices_ : nullptr; }
  /// Undefined for an unconnected source.
  Tensor to_dense() const { return slices_ ? slices_->to_dense() : dense_; }

 private:
  Tensor dense_;
  std::optional<IndexedSlices> slices_;
};

}  // namespace tfcpp
