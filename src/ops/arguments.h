#pragma once

#include <span>

#include "tfcpp/ops/array.h"

/// Tensors for the integer arguments of raw ops.
namespace tfcpp {

/// int32, unless a value needs int64.
Tensor index_vector(std::span<const std::int64_t> values);
Tensor index_scalar(int value);

/// A shape as the list ops take it, with -1 for what is unknown.
Tensor partial_shape(const Shape& shape);

/// 0 up to the rank of `input`.
Tensor all_axes(const Tensor& input);

/// The shape of `input`: a constant if it is known, and otherwise an op.
Sizes sizes_of(const Tensor& input);

/// The values of an int32 or int64 tensor, if they are known without running a graph.
std::optional<Dims> static_ints(const Tensor& tensor);

}  // namespace tfcpp
