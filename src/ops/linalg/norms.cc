// Norms, and scaling by them.
#include <cmath>

#include "ops/arguments.h"
#include "tfcpp/ops/complex.h"
#include "tfcpp/ops/linalg.h"

namespace tfcpp {
namespace {

Tensor squared_magnitude(const Tensor& x) { return is_complex(x.dtype()) ? x * conj(x) : square(x); }

/// The norm over `axes`, which it keeps with size 1.
Tensor vector_norm(const Tensor& x, std::optional<double> p, const Axes& axes) {
  const ReduceOptions along{.axis = axes, .keepdims = true};
  if (!p || *p == 2) return sqrt(reduce_sum(squared_magnitude(x), along));
  if (*p == 1) return reduce_sum(abs(x), along);
  if (!(*p > 0)) throw InvalidArgumentError("norm: expected a positive order, got ", *p);
  return std::isinf(*p) ? reduce_max(abs(x), along) : pow(reduce_sum(pow(abs(x), *p), along), 1 / *p);
}

Tensor largest_singular_value(const Tensor& x, int rows, int columns) {
  const int rank = known_rank(x, "norm");
  const Dims own{x.shape().axis_index(rows), x.shape().axis_index(columns)};
  std::vector<std::int64_t> order;
  for (int axis = 0; axis < rank; ++axis) {
    if (axis != own[0] && axis != own[1]) order.push_back(axis);
  }
  order.insert(order.end(), own.begin(), own.end());
  const Tensor largest = reduce_max(svd(transpose(x, {.perm = order}), {.compute_uv = false}).s, {.axis = -1});
  const auto [first, second] = std::minmax(own[0], own[1]);
  return expand_dims(expand_dims(largest, first), second);
}

Tensor matrix_norm(const Tensor& x, std::optional<double> p, int rows, int columns) {
  if (x.shape().has_rank() ? x.shape().axis_index(rows) == x.shape().axis_index(columns) : rows == columns)
    throw InvalidArgumentError("norm: expected two different axes, got ", rows, " and ", columns);
  if (!p) return vector_norm(x, p, {rows, columns});
  if (*p == 2) return largest_singular_value(x, rows, columns);
  if (*p != 1 && *p != INFINITY)
    throw InvalidArgumentError("norm: expected a matrix norm's order to be 'euclidean', 'fro', 1, 2 or infinity, got ",
                               *p);
  return reduce_max(vector_norm(x, 1, *p == 1 ? rows : columns), {.axis = *p == 1 ? columns : rows, .keepdims = true});
}

}  // namespace

Tensor clip_by_norm(const Tensor& t, const Operand& clip_norm, const ClipByNormOptions& options) {
  // The root is never taken at zero, where its gradient is infinite.
  const Tensor sum = reduce_sum(square(t), {.axis = options.axes, .keepdims = true});
  const Tensor positive = sum > 0;
  const Tensor length = where(positive, sqrt(where(positive, sum, 1)), sum);
  Tensor clipped = divide(t * clip_norm, maximum(length, clip_norm), {options.name});
  if (!clipped.shape().is_compatible_with(t.shape()))
    throw InvalidArgumentError("clip_by_norm: clip_norm would broadcast shape ", t.shape(), " to ", clipped.shape());
  return clipped;
}

std::pair<std::vector<Tensor>, Tensor> clip_by_global_norm(const std::vector<Tensor>& t_list, const Operand& clip_norm,
                                                           const ClipByGlobalNormOptions& options) {
  const Tensor length = options.use_norm ? options.use_norm->to_tensor() : global_norm(t_list);
  const Tensor limit = clip_norm.to_tensor(length.dtype());
  // A norm that is not finite makes every result NaN, so that it cannot go unnoticed.
  const Tensor scale = where(is_finite(length), limit * minimum(1 / length, 1 / limit), NAN);
  std::vector<Tensor> clipped = t_list;
  for (Tensor& t : clipped) {
    if (t.defined()) t = multiply(t, cast(scale, t.dtype()), {options.name});
  }
  return {clipped, length};
}

Tensor math::l2_normalize(const Tensor& x, const L2NormalizeOptions& options) {
  const Tensor sum = real(reduce_sum(squared_magnitude(x), {.axis = options.axis, .keepdims = true}));
  return multiply(x, cast(rsqrt(maximum(sum, options.epsilon)), x.dtype()), {options.name});
}

inline namespace linalg {

NormOrder::NormOrder(const std::string& name) {
  static constexpr std::array<std::string_view, 2> kNames{"euclidean", "fro"};
  needs_matrix = detail::find_choice("ord", kNames, name) == 1;
}

Tensor norm(const Tensor& tensor, const NormOptions& options) {
  const std::vector<std::int64_t>& axes = options.axis.list();
  if (options.axis.given() && axes.size() != 1 && axes.size() != 2)
    throw InvalidArgumentError("norm: expected one axis or two, got ", axes.size());
  if (options.ord.needs_matrix && axes.size() != 2) throw InvalidArgumentError("norm: the order 'fro' needs two axes");
  const Tensor kept = axes.size() == 2 ? matrix_norm(tensor, options.ord.p, axes[0], axes[1])
                                       : vector_norm(tensor, options.ord.p, options.axis);
  if (options.keepdims) return identity(kept, {options.name});
  return options.axis.given() ? squeeze(kept, {options.axis, options.name}) : reshape(kept, Shape(), {options.name});
}

Normalized normalize(const Tensor& tensor, const NormalizeOptions& options) {
  const Tensor length = cast(norm(tensor, {options.ord, options.axis, true}), tensor.dtype());
  return {divide(tensor, length, {options.name}), length};
}

Tensor global_norm(const std::vector<Tensor>& t_list, const NameOptions& options) {
  std::vector<Tensor> sums;
  for (const Tensor& t : t_list) {
    if (t.defined()) sums.push_back(reduce_sum(square(t)));
  }
  return sqrt(sums.empty() ? zeros({}) : add_n(sums), options);
}

}  // namespace linalg
}  // namespace tfcpp
