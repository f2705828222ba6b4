#pragma once

#include <numeric>

#include "core/op_view.h"

/// What several shape rules share.
namespace tfcpp::engine {

inline Specs one_output(const Shape& shape, DType dtype) { return {TensorSpec{shape, dtype}}; }

/// The shape that a vector input lists, as far as it is known. Nothing if the input cannot be such a list.
inline std::optional<Shape> listed_shape(const OpView& view, std::size_t input) {
  const Shape& list = view.shape(input);
  if (list.rank() != 1 || list[0] > Shape::max_rank) return std::nullopt;
  const auto dims = view.ints(input);
  if (!dims) return list[0] < 0 ? Shape::unknown() : Shape(Dims(list[0], -1));
  if (std::ranges::any_of(*dims, [](std::int64_t dim) { return dim < 0; })) return std::nullopt;
  return Shape(*dims);
}

/// All that is known of the one shape that every input must have.
inline Shape shared_shape(const OpView& view) {
  Shape shape = view.shape(0);
  for (const InputView& input : view.inputs) {
    if (!shape.is_compatible_with(input.spec->shape))
      view.fail("expected inputs of one shape, got ", shape, " and ", input.spec->shape);
    shape = shape.merge_with(input.spec->shape);
  }
  return shape;
}

/// The value of a scalar integer input, if it is known.
inline std::optional<std::int64_t> scalar_int(const OpView& view, std::size_t input) {
  const auto values = view.shape(input).rank() == 0 ? view.ints(input) : std::nullopt;
  return values ? std::optional((*values)[0]) : std::nullopt;
}

/// The partial shape that a tensor list op takes, in which a scalar -1 is an unknown rank.
inline std::optional<Shape> element_shape(const OpView& view, std::size_t input) {
  if (scalar_int(view, input) == -1) return Shape::unknown();
  const auto dims = view.shape(input).rank() == 1 ? view.ints(input) : std::nullopt;
  if (!dims || std::ranges::any_of(*dims, [](std::int64_t dim) { return dim < -1; })) return std::nullopt;
  return Shape(*dims);
}

/// `axis` of `rank` axes, counted from the front.
inline int checked_axis(const OpView& view, std::int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) view.fail("expected an axis from ", -rank, " to below ", rank, ", got ", axis);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

/// Whether two sizes, either of which may be unknown, can be equal.
inline bool may_equal(std::int64_t a, std::int64_t b) { return a < 0 || b < 0 || a == b; }

inline std::int64_t product(const std::int64_t* first, const std::int64_t* last) {
  return std::reduce(first, last, std::int64_t{1}, std::multiplies());
}

/// `shape` with `count` axes from `axis` replaced by `dims`.
inline Shape splice(const Shape& shape, int axis, int count, const Dims& dims) {
  Dims spliced(shape.begin(), shape.begin() + axis);
  for (const std::int64_t dim : dims) spliced.push_back(dim);
  for (int i = axis + count; i < shape.rank(); ++i) spliced.push_back(shape[i]);
  return spliced;
}

}  // namespace tfcpp::engine
