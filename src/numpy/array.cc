// Making arrays.
#include "tfcpp/numpy/array.h"

#include "core/thread_state.h"
#include "numpy/promotion.h"
#include "ops/arguments.h"
#include "ops/lengths.h"
#include "tfcpp/numpy/math.h"
#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/rearrange.h"

namespace tfcpp::np {
namespace {

DType chosen(DType given, DType otherwise) { return given != invalid ? given : otherwise; }

/// For each element of a matrix, how far above the main diagonal it is.
Tensor heights_in(const Tensor& m) {
  const auto positions = [&](int axis) { return tf::range(size_along(m, axis), {.dtype = int64}); };
  return positions(-1) - tf::expand_dims(positions(m.rank() == 1 ? -1 : -2), 1);
}

}  // namespace

Tensor array(const ArrayLike& object, const DTypeOptions& options) {
  if (const Tensor x = object.to_tensor(); x.is_symbolic()) return asarray(x, options).eval();
  const Scope eager = eager_scope();
  return asarray(object, options);
}

Tensor asarray(const ArrayLike& a, const DTypeOptions& options) { return a.to_tensor(options.dtype); }
Tensor astype(const ArrayLike& x, DType dtype) { return ArrayLike(x.to_tensor()).to_tensor(dtype); }
int ndim(const ArrayLike& a) { return known_rank(a.to_tensor(), "ndim"); }

std::string tobytes(const ArrayLike& a) {
  const Tensor values = array(a);
  return {reinterpret_cast<const char*>(values.bytes().data()), values.bytes().size()};
}

Tensor frombuffer(std::span<const std::byte> buffer, const FromBufferOptions& options) {
  const auto& [dtype, count, offset] = options;
  if (!is_plain(dtype)) throw InvalidArgumentError("frombuffer: expected a dtype of numbers, got ", dtype);
  const auto size = static_cast<std::int64_t>(size_of(dtype));
  const std::int64_t available = offset < 0 ? -1 : std::ssize(buffer) - offset;
  if (available < 0 || (count < 0 ? available % size != 0 : count > available / size)) {
    throw InvalidArgumentError("frombuffer: ", buffer.size(), " bytes from offset ", offset, " do not hold ",
                               count < 0 ? "a whole number of" : std::to_string(count), " ", dtype, " elements");
  }
  // Any byte but 0 is true, and a bool may hold only 1.
  Tensor tensor = Tensor::uninitialized(dtype == bool_ ? uint8 : dtype, {count < 0 ? available / size : count});
  std::ranges::copy(buffer.subspan(offset, tensor.bytes().size()), tensor.mutable_bytes().begin());
  return tf::cast(tensor, dtype);
}

Tensor frombuffer(std::string_view buffer, const FromBufferOptions& options) {
  return frombuffer(std::as_bytes(std::span(buffer)), options);
}

Tensor zeros(const ShapeLike& shape, const DTypeOptions& options) {
  return tf::zeros(shape, {.dtype = chosen(options.dtype, float64)});
}

Tensor ones(const ShapeLike& shape, const DTypeOptions& options) {
  return tf::ones(shape, {.dtype = chosen(options.dtype, float64)});
}

Tensor empty(const ShapeLike& shape, const DTypeOptions& options) { return np::zeros(shape, options); }

Tensor full(const ShapeLike& shape, const ArrayLike& fill_value, const DTypeOptions& options) {
  const Tensor value = fill_value.to_tensor(options.dtype);
  return value.rank() == 0 ? tf::fill(shape, value) : tf::broadcast_to(value, shape);
}

Tensor zeros_like(const ArrayLike& a, const DTypeOptions& options) {
  return tf::zeros_like(a.to_tensor(), {.dtype = options.dtype});
}

Tensor ones_like(const ArrayLike& a, const DTypeOptions& options) {
  return tf::ones_like(a.to_tensor(), {.dtype = options.dtype});
}

Tensor empty_like(const ArrayLike& a, const DTypeOptions& options) { return np::zeros_like(a, options); }

Tensor full_like(const ArrayLike& a, const ArrayLike& fill_value, const DTypeOptions& options) {
  return full(sizes_of(a.to_tensor()).tensor(), fill_value, {chosen(options.dtype, a.dtype())});
}

Tensor arange(const ArrayLike& stop, const DTypeOptions& options) { return arange(0, stop, 1, options); }

Tensor arange(const ArrayLike& start, const ArrayLike& stop, const DTypeOptions& options) {
  return arange(start, stop, 1, options);
}

Tensor arange(const ArrayLike& start, const ArrayLike& stop, const ArrayLike& step, const DTypeOptions& options) {
  const DType given = promote_types(promote_types(start.dtype(), stop.dtype()), promote_types(step.dtype(), int64));
  const Tensor from = start.to_tensor(given);
  const Tensor by = step.to_tensor(given);
  Tensor steps = np::ceil(np::divide(stop.to_tensor(given) - from, by));
  if (steps.rank() > 0) throw InvalidArgumentError("arange: expected scalars, got shape ", steps.shape());
  steps = tf::checked(steps, tf::is_finite(steps), "arange: expected finite bounds, and a step other than 0");
  // NumPy takes the first two values in the result's dtype, and goes on by their difference.
  const DType dtype = chosen(options.dtype, given);
  const Tensor first = tf::cast(tf::cast(from, dtype), working_type(dtype));
  const Tensor delta = tf::cast(tf::cast(from + by, dtype), first.dtype()) - first;
  const Tensor positions = tf::range(tf::cast(tf::maximum(steps, 0), int64));
  return tf::cast(first + tf::cast(positions, first.dtype()) * delta, dtype);
}

Tensor linspace(const ArrayLike& start, const ArrayLike& stop, std::int64_t num, const LinspaceOptions& options) {
  if (num < 0) throw InvalidArgumentError("linspace: expected num to be 0 or more, got ", num);
  const DType real = inexact_or_double(result_type(start, stop));
  const Tensor from = start.to_tensor(real);
  const Tensor to = stop.to_tensor(real);
  const Tensor step = (to - from) / std::max<std::int64_t>(options.endpoint ? num - 1 : num, 1);
  const Tensor positions = with_trailing_axes(arange(num), np::ndim(step));
  Tensor values = tf::cast(positions, real) * step + from;
  if (options.endpoint && num > 1) values = tf::where(positions == num - 1, to, values);
  const DType dtype = chosen(options.dtype, real);
  return tf::cast(is_integer(dtype) ? tf::floor(values) : values, dtype);
}

Tensor eye(std::int64_t N, const EyeOptions& options) {
  const Tensor diagonal = tf::expand_dims(tf::range(N, {.dtype = int64}), 1) + options.k;
  return tf::cast(diagonal == tf::range(options.M.value_or(N), {.dtype = int64}), options.dtype);
}

Tensor identity(std::int64_t n, const DTypeOptions& options) {
  return np::eye(n, {.dtype = chosen(options.dtype, float64)});
}

Tensor diag(const ArrayLike& v, const DiagonalOptions& options) {
  const Tensor x = v.to_tensor();
  const std::int64_t down = std::max<std::int64_t>(-options.k, 0);
  const std::int64_t right = std::max<std::int64_t>(options.k, 0);
  if (x.rank() == 1) return tf::pad(tf::linalg::diag(x), {{down, right}, {right, down}});
  if (x.rank() != 2) throw InvalidArgumentError("diag: expected a vector or a matrix, got shape ", x.shape());
  // Slicing first lets a diagonal outside the matrix be empty.
  return tf::linalg::diag_part(x(slice(down, none), slice(right, none)));
}

Tensor tril(const ArrayLike& m, const DiagonalOptions& options) {
  const Tensor x = m.to_tensor();
  return tf::where(heights_in(x) <= options.k, x, tf::zeros_like(x));
}

Tensor triu(const ArrayLike& m, const DiagonalOptions& options) {
  const Tensor x = m.to_tensor();
  return tf::where(heights_in(x) >= options.k, x, tf::zeros_like(x));
}

std::vector<Tensor> meshgrid(const std::vector<ArrayLike>& xi, const MeshgridOptions& options) {
  constexpr std::array<std::string_view, 2> kIndexings{"xy", "ij"};
  const bool swaps = detail::find_choice("indexing", kIndexings, options.indexing) == 0 && xi.size() > 1;
  std::vector<Tensor> grids;
  Sizes whole;
  for (const ArrayLike& x : xi) {
    std::vector<std::int64_t> dims(xi.size(), 1);
    dims[swaps && grids.size() < 2 ? 1 - grids.size() : grids.size()] = -1;
    whole = tf::broadcast_dynamic_shape(whole, sizes_of(grids.emplace_back(tf::reshape(x.to_tensor(), dims))));
  }
  for (Tensor& grid : grids) grid = options.sparse ? grid : tf::broadcast_to(grid, whole);
  return grids;
}

}  // namespace tfcpp::np
