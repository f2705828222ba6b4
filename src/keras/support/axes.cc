#include "keras/support/axes.h"

#include <algorithm>
#include <numeric>

namespace tfcpp::keras {

int rank_of(const Shape& shape) {
  if (shape.has_rank()) return shape.rank();
  throw InvalidArgumentError("expected the number of axes to be known. Give it with tf::ensure_shape");
}

Tensor size_of_axis(const Tensor& x, int axis) {
  return x.shape()[axis] >= 0 ? constant(x.shape()[axis], {.dtype = int32}) : shape(x)[axis];
}

Sizes all_sizes(const Tensor& x) { return x.shape().is_fully_defined() ? Sizes(x.shape()) : Sizes(shape(x)); }

Sizes fill_sizes(const Shape& pattern, const Tensor& x) {
  Shape known = pattern;
  for (int axis = 0; axis < pattern.rank(); ++axis) {
    if (pattern[axis] < 0) known = known.with_dim(axis, x.shape()[axis]);
  }
  if (known.is_fully_defined()) return known;
  std::vector<Tensor> sizes(known.rank());
  for (int axis = 0; axis < known.rank(); ++axis)
    sizes[axis] = known[axis] < 0 ? size_of_axis(x, axis) : constant(known[axis], {.dtype = int32});
  return stack(sizes);
}

Shape select_axes(const Shape& shape, const std::vector<std::int64_t>& axes) {
  Dims sizes;
  for (const std::int64_t axis : axes) sizes.push_back(shape[axis]);
  return sizes;
}

std::vector<std::int64_t> other_axes(const Shape& shape, const std::vector<std::int64_t>& axes) {
  std::vector<std::int64_t> others(rank_of(shape));
  std::iota(others.begin(), others.end(), 0);
  for (const std::int64_t axis : axes) {
    if (std::erase(others, shape.axis_index(axis)) == 0)
      throw InvalidArgumentError("expected different axes, got ", detail::join(axes));
  }
  return others;
}

Tensor along_axes(const Tensor& values, const Shape& shape, const std::vector<std::int64_t>& axes) {
  std::vector<std::int64_t> sizes(rank_of(shape), 1);
  int first = shape.rank();
  for (int i = 0; i < std::ssize(axes); ++i) {
    const int axis = shape.axis_index(axes[i]);
    sizes[axis] = shape[axis] < 0 ? values.shape()[i] : shape[axis];
    first = std::min(first, axis);
  }
  sizes.erase(sizes.begin(), sizes.begin() + first);
  return values.shape() == Shape(sizes) ? values : reshape(values, sizes);
}

std::string axis_labels(char first, int count) {
  constexpr int kMost = 20;  // Leaves the last letters to the caller.
  if (count > kMost) throw UnimplementedError("expected at most ", kMost, " axes, got ", count);
  std::string labels(count, first);
  std::iota(labels.begin(), labels.end(), first);
  return labels;
}

}  // namespace tfcpp::keras
