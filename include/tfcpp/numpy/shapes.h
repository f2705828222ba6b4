#pragma once

#include "tfcpp/numpy/array.h"

/// Functions that move, join and split elements.
namespace tfcpp::np {

Tensor reshape(const ArrayLike& a, const ShapeLike& shape);
Tensor ravel(const ArrayLike& a);
Tensor broadcast_to(const ArrayLike& array, const ShapeLike& shape);
Tensor expand_dims(const ArrayLike& a, const Axes& axis);
/// Without axes, it reverses them all.
Tensor transpose(const ArrayLike& a, const Axes& axes = Axes());
Tensor swapaxes(const ArrayLike& a, int axis1, int axis2);
Tensor moveaxis(const ArrayLike& a, const Axes& source, const Axes& destination);

struct AxesOptions {
  /// Unset, it is every axis that can be.
  Axes axis{};
};
Tensor squeeze(const ArrayLike& a, const AxesOptions& options = {});
Tensor flip(const ArrayLike& m, const AxesOptions& options = {});

struct ConcatenateOptions {
  /// With `none`, the arrays are flattened.
  std::optional<int> axis = 0;
};

/// Braces of arrays, or a vector of tensors. They are cast to one dtype.
class Arrays {
 public:
  Arrays(std::initializer_list<ArrayLike> arrays);
  Arrays(const std::vector<Tensor>& arrays);
  const std::vector<Tensor>& tensors() const { return tensors_; }

 private:
  std::vector<Tensor> tensors_;
};

Tensor concatenate(const Arrays& arrays, const ConcatenateOptions& options = {});
Tensor append(const ArrayLike& arr, const ArrayLike& values, const FlatAxisOptions& options = {});
Tensor stack(const Arrays& arrays, const FirstAxisOptions& options = {});
Tensor vstack(const Arrays& tup);
Tensor hstack(const Arrays& tup);
/// The slices along an axis. Those along the first are what a Python loop over the array gives.
std::vector<Tensor> unstack(const ArrayLike& x, const FirstAxisOptions& options = {});

/// A number is so many equal parts, and a list is the positions to cut at.
std::vector<Tensor> split(const ArrayLike& ary, const ArrayLike& indices_or_sections,
                          const FirstAxisOptions& options = {});
/// The same, but the first parts may be one longer than the rest.
std::vector<Tensor> array_split(const ArrayLike& ary, const ArrayLike& indices_or_sections,
                                const FirstAxisOptions& options = {});

Tensor tile(const ArrayLike& a, const ShapeLike& reps);
Tensor repeat(const ArrayLike& a, const ArrayLike& repeats, const FlatAxisOptions& options = {});
Tensor roll(const ArrayLike& a, std::int64_t shift, const FlatAxisOptions& options = {});

}  // namespace tfcpp::np
