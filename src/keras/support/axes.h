#pragma once

#include <string>

#include "tfcpp/ops/array.h"

// The sizes here are constants wherever the shape tells them.
namespace tfcpp::keras {

/// The rank of `shape`, which must be known.
int rank_of(const Shape& shape);

/// The size of one axis, as an int32 scalar.
Tensor size_of_axis(const Tensor& x, int axis);
Sizes all_sizes(const Tensor& x);
/// `pattern`, with each -1 replaced by the size of that axis of `x`.
Sizes fill_sizes(const Shape& pattern, const Tensor& x);

/// The sizes of `axes`, in that order.
Shape select_axes(const Shape& shape, const std::vector<std::int64_t>& axes);
/// The axes that are not among `axes`.
std::vector<std::int64_t> other_axes(const Shape& shape, const std::vector<std::int64_t>& axes);
/// `values`, which has an axis for each of `axes`, in a form that broadcasts along the other axes of `shape`.
Tensor along_axes(const Tensor& values, const Shape& shape, const std::vector<std::int64_t>& axes);

/// Labels for an `einsum`: `count` letters from `first` on.
std::string axis_labels(char first, int count);

}  // namespace tfcpp::keras
