#include "ops/arguments.h"

#include <numeric>
#include <utility>

#include "graph/node.h"

namespace tfcpp {

Tensor index_vector(std::span<const std::int64_t> values) {
  if (!std::ranges::all_of(values, std::in_range<std::int32_t, std::int64_t>)) return Tensor::copy_of(values);
  return Tensor::copy_of(SmallVector<std::int32_t, 8>(values.begin(), values.end()));
}

Tensor index_scalar(int value) { return Tensor::copy_of(std::span(&value, 1), Shape{}); }

Tensor partial_shape(const Shape& shape) { return shape.has_rank() ? index_vector(shape.dims()) : index_scalar(-1); }

Tensor all_axes(const Tensor& input) {
  if (!input.shape().has_rank()) return range(rank(input));
  Dims axes(input.rank(), 0);
  std::iota(axes.begin(), axes.end(), 0);
  return index_vector(axes);
}

Sizes sizes_of(const Tensor& input) {
  return input.shape().is_fully_defined() ? Sizes(input.shape()) : Sizes(shape(input));
}

std::optional<Dims> static_ints(const Tensor& tensor) { return read_ints(graph::view_of(tensor).value); }

Sizes::Sizes(const std::vector<std::int64_t>& dims) : dims_(index_vector(dims)) {}

Sizes::Sizes(const Shape& shape) : dims_(index_vector(shape.dims())) {
  if (!shape.has_rank()) throw InvalidArgumentError("Expected dimensions, got a shape of unknown rank. Use tf::shape");
}

}  // namespace tfcpp
