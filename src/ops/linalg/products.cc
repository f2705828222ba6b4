// Products and transposes.
#include "ops/arguments.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

using AxisList = std::vector<std::int64_t>;

/// An operand of `tensordot` as a matrix, and the sizes of the axes that it keeps.
struct Factor {
  Tensor matrix;
  Tensor kept_sizes;
};

Factor as_factor(const Tensor& x, AxisList summed, bool summed_first) {
  AxisList kept;
  const int rank = known_rank(x, "tensordot");
  for (std::int64_t& axis : summed) axis = x.shape().axis_index(axis);
  for (int axis = 0; axis < rank; ++axis) {
    if (std::ranges::count(summed, axis) == 0) kept.push_back(axis);
  }
  AxisList order = summed_first ? summed : kept;
  std::ranges::copy(summed_first ? kept : summed, std::back_inserter(order));
  const Tensor ordered = transpose(x, {.perm = order});
  const std::int64_t cut = std::ssize(summed_first ? summed : kept);
  const Tensor rows = shape(ordered)[slice(none, cut)];
  const Tensor columns = shape(ordered)[slice(cut, none)];
  return {reshape(ordered, {reduce_prod(rows), reduce_prod(columns)}), summed_first ? columns : rows};
}

}  // namespace

inline namespace linalg {

TensordotAxes::TensordotAxes(int count) {
  if (count < 0 || count > Shape::max_rank) throw InvalidArgumentError("tensordot: cannot sum over ", count, " axes");
  for (int i = 0; i < count; ++i) {
    a.push_back(i - count);
    b.push_back(i);
  }
}

Tensor tensordot(const Tensor& a, const Tensor& b, const TensordotAxes& axes, const NameOptions& options) {
  const Factor left = as_factor(a, axes.a, false);
  const Factor right = as_factor(b, axes.b, true);
  const auto match = [&](std::int64_t i, std::int64_t j) {
    return Shape{a.shape()[i]}.is_compatible_with({b.shape()[j]});
  };
  if (!std::ranges::equal(axes.a, axes.b, match)) {
    throw InvalidArgumentError("tensordot: axes [", detail::join(axes.a), "] of shape ", a.shape(),
                               " do not match axes [", detail::join(axes.b), "] of shape ", b.shape());
  }
  return reshape(matmul(left.matrix, right.matrix), {left.kept_sizes, right.kept_sizes}, options);
}

Tensor matvec(const Tensor& a, const Tensor& b, const MatvecOptions& options) {
  const Tensor column =
      matmul(a, expand_dims(b, -1), {.transpose_a = options.transpose_a, .adjoint_a = options.adjoint_a});
  return squeeze(column, {.axis = -1, .name = options.name});
}

Tensor cross(const Tensor& a, const Tensor& b, const NameOptions& options) { return raw_ops::Cross(a, b, options); }

Tensor matrix_transpose(const Tensor& a, const MatrixTransposeOptions& options) {
  return swap_axes(a, -2, -1, {options.conjugate, options.name});
}

Tensor adjoint(const Tensor& matrix, const NameOptions& options) {
  return matrix_transpose(matrix, {true, options.name});
}

}  // namespace linalg
}  // namespace tfcpp
