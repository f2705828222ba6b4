#pragma once

#include <span>

#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

/// What written ops share in preparing the arguments of raw ops.
namespace tfcpp {

/// int32, unless a value needs int64.
Tensor index_vector(std::span<const std::int64_t> values);
Tensor index_scalar(int value);
/// A count or an index, which must be an integer.
Tensor as_int32(const Operand& value);

/// The dtype of a range with these bounds.
DType widest_dtype(std::initializer_list<Operand> bounds);

/// The complex dtype whose parts are `real`.
inline DType complex_dtype(DType real) { return real == float64 ? complex128 : complex64; }

/// A shape as the list ops take it, with -1 for what is unknown.
Tensor partial_shape(const Shape& shape);

/// The most that is true of both shapes.
Shape common_shape(const Shape& a, const Shape& b);

/// 0 up to the rank of `input`.
Tensor all_axes(const Tensor& input);
Tensor reversed_axes(const Tensor& input);

/// `axis` of `input` counted from the front, as an int32 scalar.
Tensor positive_axis(const Tensor& input, int axis);

/// The rank of `input`, which `function` cannot do without.
int known_rank(const Tensor& input, std::string_view function);

struct SwapOptions {
  bool conjugate = false;
  std::string name{};
};
/// `input` with two axes exchanged.
Tensor swap_axes(const Tensor& input, int a, int b, const SwapOptions& options = {});

/// One dimension of `input` as an int32 scalar: a constant if it is known, and otherwise an op.
Tensor size_along(const Tensor& input, int axis);

/// The shape of `input`: a constant if it is known, and otherwise an op.
Sizes sizes_of(const Tensor& input);

/// The values of an int32 or int64 tensor, if they are known without running a graph.
std::optional<Dims> static_ints(const Tensor& tensor);

/// What is known, without running a graph, of the shape that a vector of sizes lists.
Shape static_sizes(const Tensor& sizes);

/// Runs a raw op on two operands, of which a literal takes the other's dtype.
template <class Options>
Tensor binary(Tensor (*op)(const Tensor&, const Tensor&, const Options&), const Operand& x, const Operand& y,
              const NameOptions& options) {
  if (x.tensor() != nullptr && y.tensor() != nullptr) return op(*x.tensor(), *y.tensor(), {.name = options.name});
  const DType dtype = Operand::common_dtype(x, y);
  return op(x.to_tensor(dtype), y.to_tensor(dtype), {.name = options.name});
}

/// Runs a raw reduction.
template <class Options>
Tensor reduce(Tensor (*op)(const Tensor&, const Tensor&, const Options&), const Tensor& input,
              const ReduceOptions& options) {
  const Tensor axes = options.axis.given() ? index_vector(options.axis.list()) : all_axes(input);
  Tensor result = op(input, axes, {.keep_dims = options.keepdims, .name = options.name});
  if (!result.shape().has_rank() && !options.axis.given() && !options.keepdims) result.set_shape({});
  return result;
}

}  // namespace tfcpp
