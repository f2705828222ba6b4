#include "ops/arguments.h"

#include <numeric>
#include <utility>

#include "core/per_thread.h"
#include "graph/node.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/graph/operation.h"

namespace tfcpp {
namespace {

/// Making its axes or sizes anew would be a third of a small eager op's time.
struct RecentIndices {
  static constexpr std::size_t kLongest = 8;
  std::array<Tensor, 61> vectors;
};

/// The part of a list of sizes that a `StridedSlice` takes, if its subscript is one constant position or range.
Shape sliced_sizes(const Operation& op) {
  const std::vector<Tensor> inputs = op.inputs();
  const auto begin = static_ints(inputs[1]);
  const auto end = static_ints(inputs[2]);
  const auto strides = static_ints(inputs[3]);
  const auto has = [&](const char* mask) { return op.get_attr<std::int64_t>(mask) != 0; };
  if (inputs[0].rank() != 1 || !begin || !end || !strides || begin->size() != 1 || has("ellipsis_mask") ||
      has("new_axis_mask"))
    return Shape::unknown();
  const Shape whole = static_sizes(inputs[0]);
  if (!whole.has_rank()) return Shape::unknown();
  if (has("shrink_axis_mask")) return {whole[(*begin)[0]]};
  return whole[slice(has("begin_mask") ? none : Index::Bound((*begin)[0]),
                     has("end_mask") ? none : Index::Bound((*end)[0]), (*strides)[0])];
}

/// Follows the ops that sizes are usually put together with.
Shape computed_sizes(const Operation& op) {
  std::vector<Tensor> inputs = op.inputs();
  if (op.type() == "Shape") return inputs[0].shape();
  if (op.type() == "StridedSlice") return sliced_sizes(op);
  if (op.type() == "Cast" && inputs[0].dtype() == int32 && op.output().dtype() == int64) return static_sizes(inputs[0]);
  if (op.type() == "ConcatV2" || op.type() == "ExpandDims")
    inputs.pop_back();
  else if (op.type() != "Pack")
    return Shape::unknown();
  Shape joined;
  for (const Tensor& part : inputs) joined = joined.concatenate(static_sizes(part));
  return joined;
}

}  // namespace

Tensor index_vector(std::span<const std::int64_t> values) {
  if (!std::ranges::all_of(values, std::in_range<std::int32_t, std::int64_t>)) return Tensor::copy_of(values);
  const auto make = [&] { return Tensor::copy_of(SmallVector<std::int32_t, 8>(values.begin(), values.end())); };
  if (values.size() > RecentIndices::kLongest || !executing_eagerly()) return make();
  std::size_t hash = values.size();
  for (const std::int64_t value : values) hash = hash * 31 + value;
  auto& recent = PerThread<RecentIndices>::get().vectors;
  Tensor& kept = recent[hash % recent.size()];
  if (!kept.defined() || !std::ranges::equal(kept.values<std::int32_t>(), values)) kept = make();
  return kept;
}

Tensor index_scalar(int value) { return Tensor::copy_of(std::span(&value, 1), Shape{}); }

Tensor as_int32(const Operand& value) {
  const Tensor tensor = value.to_tensor(int32);
  if (!is_integer(tensor.dtype())) throw InvalidArgumentError("Expected a count or an index, got ", tensor.dtype());
  return tensor.dtype() == int32 ? tensor : saturate_cast(tensor, int32);
}

DType widest_dtype(std::initializer_list<Operand> bounds) {
  for (const DType widest : {float64, float32, int64, int32}) {
    if (std::ranges::any_of(bounds, [&](const Operand& bound) { return bound.to_tensor().dtype() == widest; }))
      return widest;
  }
  return invalid;
}

Tensor partial_shape(const Shape& shape) { return shape.has_rank() ? index_vector(shape.dims()) : index_scalar(-1); }

Shape common_shape(const Shape& a, const Shape& b) {
  if (a.rank() != b.rank() || !a.has_rank()) return Shape::unknown();
  Dims dims = a.dims();
  for (int axis = 0; axis < a.rank(); ++axis) dims[axis] = a[axis] == b[axis] ? a[axis] : -1;
  return dims;
}

Tensor all_axes(const Tensor& input) {
  if (!input.shape().has_rank()) return range(rank(input));
  Dims axes(input.rank(), 0);
  std::iota(axes.begin(), axes.end(), 0);
  return index_vector(axes);
}

Tensor reversed_axes(const Tensor& input) {
  if (!input.shape().has_rank()) return rank(input) - 1 - all_axes(input);
  Dims axes;
  for (int axis = input.rank(); axis-- > 0;) axes.push_back(axis);
  return index_vector(axes);
}

Tensor positive_axis(const Tensor& input, int axis) {
  if (input.shape().has_rank()) return index_scalar(input.shape().axis_index(axis));
  return axis < 0 ? rank(input) + axis : index_scalar(axis);
}

int known_rank(const Tensor& input, std::string_view function) {
  if (input.shape().has_rank()) return input.rank();
  throw InvalidArgumentError(std::string(function),
                             ": expected a tensor of known rank. Declare it with tf::ensure_shape");
}

Tensor swap_axes(const Tensor& input, int a, int b, const SwapOptions& options) {
  const Tensor axes = all_axes(input);
  const Tensor first = positive_axis(input, a);
  const Tensor second = positive_axis(input, b);
  Tensor order;
  if (input.shape().has_rank()) {
    order = axes;
    const auto values = order.mutable_values<std::int32_t>();
    std::swap(values[first.item<std::int32_t>()], values[second.item<std::int32_t>()]);
  } else {
    order = where(axes == first, second, where(axes == second, first, axes));
  }
  const bool conjugates = options.conjugate && is_complex(input.dtype());
  return execute(conjugates ? "ConjugateTranspose" : "Transpose", {input, order}, {}, {options.name})[0];
}

Tensor size_along(const Tensor& input, int axis) {
  const std::int64_t known = input.shape().has_rank() ? input.shape()[axis] : -1;
  return known >= 0 ? Literal(known).to_tensor(int32) : shape(input)[axis];
}

Sizes sizes_of(const Tensor& input) {
  return input.shape().is_fully_defined() ? Sizes(input.shape()) : Sizes(shape(input));
}

std::optional<Dims> static_ints(const Tensor& tensor) { return read_ints(graph::view_of(tensor).value); }

Shape static_sizes(const Tensor& sizes) {
  if (sizes.rank() > 1 || sizes.size() > Shape::max_rank) return Shape::unknown();
  if (auto values = static_ints(sizes)) {
    for (std::int64_t& size : *values) size = std::max<std::int64_t>(size, -1);
    return *values;
  }
  const Shape computed = sizes.is_symbolic() ? computed_sizes(sizes) : Shape::unknown();
  return computed.has_rank() || sizes.size() < 0 ? computed : Shape(Dims(sizes.size(), -1));
}

Sizes::Sizes(std::initializer_list<Part> parts) {
  const bool wide = std::ranges::any_of(parts, [](const Part& part) { return part.tensor.dtype() == int64; });
  std::vector<Tensor> vectors;
  for (const auto& [tensor] : parts) {
    if (!is_integer(tensor.dtype()) || tensor.rank() > 1)
      throw InvalidArgumentError("Expected a size to be an integer or a vector of them, got ", tensor.spec());
    const Tensor sizes = cast(tensor, wide ? int64 : int32);
    vectors.push_back(sizes.rank() == 1 ? sizes : sizes.rank() == 0 ? expand_dims(sizes, 0) : reshape(sizes, {-1}));
  }
  dims_ = vectors.size() == 1 ? vectors[0] : concat(vectors, 0);
}

Sizes::Sizes(std::initializer_list<std::int64_t> dims) : dims_(index_vector(dims)) {}
Sizes::Sizes(const std::vector<std::int64_t>& dims) : dims_(index_vector(dims)) {}

Sizes::Sizes(const Shape& shape) : dims_(index_vector(shape.dims())) {
  if (!shape.has_rank()) throw InvalidArgumentError("Expected dimensions, got a shape of unknown rank. Use tf::shape");
}

}  // namespace tfcpp
