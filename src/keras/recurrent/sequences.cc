#include "keras/recurrent/sequences.h"

#include <algorithm>
#include <vector>

namespace tfcpp::keras {
namespace {

/// `x` with axes of these `sizes` in place of its first `count`. `known` is what is known of them.
Tensor with_leading_axes(const Tensor& x, int count, std::vector<Tensor> sizes, Dims known) {
  for (int axis = count; axis < x.rank(); ++axis) {
    sizes.push_back(size_of_axis(x, axis));
    known.push_back(x.shape()[axis]);
  }
  const bool can_be_inferred = std::ranges::count(known, -1) <= 1 && std::ranges::count(known, 0) == 0;
  Tensor result = reshape(x, can_be_inferred ? Sizes(std::vector(known.begin(), known.end())) : Sizes(stack(sizes)));
  result.set_shape(known);
  return result;
}

}  // namespace

void check_steps(const Tensor& inputs, const Tensor& mask) {
  if (inputs.rank() < 3)
    throw InvalidArgumentError("expected at least 3 axes, for the batch, time and features, got ", inputs.shape());
  const Shape leading{inputs.shape()[0], inputs.shape()[1]};
  if (mask.defined() && (mask.rank() < 2 || !leading.is_compatible_with({mask.shape()[0], mask.shape()[1]})))
    throw InvalidArgumentError("expected a mask of shape ", leading, ", got ", mask.shape());
}

Shape trailing(const Shape& shape, int count) { return shape[slice(count, none)]; }

Shape with_leading(std::int64_t size, const Shape& rest) { return Shape{size}.concatenate(rest); }

Tensor merge_leading_axes(const Tensor& x) {
  const std::int64_t rows = std::min(x.shape()[0], x.shape()[1]) < 0 ? -1 : x.shape()[0] * x.shape()[1];
  return with_leading_axes(x, 2, {size_of_axis(x, 0) * size_of_axis(x, 1)}, {rows});
}

Tensor split_leading_axis(const Tensor& x, const Tensor& original) {
  return with_leading_axes(x, 1, {size_of_axis(original, 0), size_of_axis(original, 1)},
                           {original.shape()[0], original.shape()[1]});
}

}  // namespace tfcpp::keras
