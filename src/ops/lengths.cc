#include "ops/lengths.h"

#include <numeric>

#include "core/thread_state.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

bool is_zero(const Length& length) { return length.known() == 0; }

/// Lengths stay within int32, so that no arithmetic on two of them overflows.
std::int64_t in_range(std::int64_t value) {
  if (!std::in_range<std::int32_t>(value)) throw InvalidArgumentError("Expected a size that fits int32, got ", value);
  return value;
}

template <class Now>
Length combine(const Length& a, const Length& b, Now now,
               Tensor (*later)(const Operand&, const Operand&, const NameOptions&)) {
  if (a.known() && b.known()) return now(in_range(*a.known()), in_range(*b.known()));
  return Length(later(a.tensor(), b.tensor(), {}));
}

}  // namespace

Length::Length(const Operand& scalar) {
  const Tensor value = scalar.to_tensor();
  if (!is_integer(value.dtype()) || value.rank() > 0)
    throw InvalidArgumentError("Expected a size or an offset to be one integer, got ", value.spec());
  if (const auto ints = static_ints(value))
    known_ = (*ints)[0];
  else
    computed_ = cast(value, int32);
}

Tensor Length::tensor() const { return known_ ? index_scalar(static_cast<int>(in_range(*known_))) : computed_; }
Tensor Length::as(DType dtype) const { return known_ ? Literal(*known_).to_tensor(dtype) : cast(computed_, dtype); }

Length operator+(const Length& a, const Length& b) { return is_zero(b) ? a : combine(a, b, std::plus(), add); }
Length operator-(const Length& a, const Length& b) { return is_zero(b) ? a : combine(a, b, std::minus(), subtract); }
Length operator*(const Length& a, const Length& b) { return combine(a, b, std::multiplies(), multiply); }

Length operator/(const Length& a, const Length& b) {
  if (is_zero(b)) throw InvalidArgumentError("Cannot divide a size by zero");
  const auto rounded_down = [](std::int64_t x, std::int64_t y) { return x / y - (x % y != 0 && (x < 0) != (y < 0)); };
  return combine(a, b, rounded_down, floordiv);
}

Length max(const Length& a, const Length& b) { return combine(a, b, std::ranges::max, maximum); }
Length min(const Length& a, const Length& b) { return combine(a, b, std::ranges::min, minimum); }
Length divide_up(const Length& a, const Length& b) { return (a + (b - 1)) / b; }
Length product(const Lengths& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), Length(1), std::multiplies());
}

int known_rank(const Tensor& x, std::string_view function, int least) {
  if (known_rank(x, function) < least)
    throw InvalidArgumentError(std::string(function), ": expected rank ", least, " or more, got shape ", x.shape());
  return x.rank();
}

Length length_of(const Tensor& x, int axis) {
  if (x.shape().has_rank() && x.shape()[axis] >= 0) return x.shape()[axis];
  return Length(size_along(x, axis));
}

Lengths lengths_of(const Tensor& x) {
  Lengths lengths(known_rank(x, "shape"), 0);
  for (int axis = 0; axis < x.rank(); ++axis) lengths[axis] = length_of(x, axis);
  return lengths;
}

Lengths unpack_lengths(const Tensor& vector) {
  if (vector.rank() != 1 || !vector.shape().is_fully_defined() || !is_integer(vector.dtype()))
    throw InvalidArgumentError("Expected sizes to be a known number of integers, got ", vector.spec());
  if (const auto ints = static_ints(vector)) return {ints->begin(), ints->end()};
  const Shape known = static_sizes(vector);
  Lengths lengths(known.begin(), known.end());
  for (int i = 0; i < known.rank(); ++i) {
    if (known[i] < 0) lengths[i] = Length(vector[i]);
  }
  return lengths;
}

Tensor pack_lengths(const Lengths& lengths) {
  if (std::ranges::all_of(lengths, [](const Length& length) { return length.known().has_value(); })) {
    return Tensor::copy_of(std::views::transform(
        lengths, [](const Length& length) { return static_cast<int>(in_range(*length.known())); }));
  }
  std::vector<Tensor> items(lengths.size());
  std::ranges::transform(lengths, items.begin(), &Length::tensor);
  return stack(items);
}

Tensor with_lengths(Tensor x, const Lengths& lengths) {
  if (!x.is_symbolic()) return x;
  Dims dims;
  for (const Length& length : lengths) dims.push_back(length.known().value_or(-1));
  x.set_shape(dims);
  return x;
}

Tensor reshape_to(const Tensor& x, const Lengths& lengths) {
  return with_lengths(reshape(x, pack_lengths(lengths)), lengths);
}

Tensor reshape_axes(const Tensor& x, int axis, int count, const Lengths& lengths) {
  Lengths all_lengths = lengths_of(x);
  const auto first = all_lengths.begin() + x.shape().axis_index(axis);
  all_lengths.insert(all_lengths.erase(first, first + count), lengths.begin(), lengths.end());
  return reshape_to(x, all_lengths);
}

Tensor move_axis(const Tensor& x, int from, int to) {
  std::vector<std::int64_t> order(known_rank(x, "transpose"));
  from = x.shape().axis_index(from);
  to = x.shape().axis_index(to);
  if (from == to) return x;
  std::iota(order.begin(), order.end(), 0);
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return transpose(x, {.perm = order});
}

Tensor slice_axes(const Tensor& x, int axis, const Lengths& begin, const Lengths& size) {
  Lengths all_begins(known_rank(x, "slice"), 0);
  Lengths all_sizes(x.rank(), -1);
  Lengths result(x.shape().begin(), x.shape().end());
  axis = x.shape().axis_index(axis);
  std::ranges::copy(begin, all_begins.begin() + axis);
  std::ranges::copy(size, all_sizes.begin() + axis);
  std::ranges::copy(size, result.begin() + axis);
  return with_lengths(raw_ops::Slice(x, pack_lengths(all_begins), pack_lengths(all_sizes)), result);
}

Tensor pad_axes(const Tensor& x, int axis, const Lengths& before, const Lengths& after, const Tensor& value) {
  if (std::ranges::all_of(before, is_zero) && std::ranges::all_of(after, is_zero)) return x;
  Lengths pairs(2 * known_rank(x, "pad"), 0);
  Lengths result(x.shape().begin(), x.shape().end());
  for (std::size_t i = 0, at = x.shape().axis_index(axis); i < before.size(); ++i, ++at) {
    pairs[2 * at] = before[i];
    pairs[2 * at + 1] = after[i];
    const bool known = result[at].known() >= 0 && before[i].known() && after[i].known();
    result[at] = known ? result[at] + before[i] + after[i] : -1;
  }
  const Tensor paddings = reshape(pack_lengths(pairs), {x.rank(), 2});
  return with_lengths(value.defined() ? raw_ops::PadV2(x, paddings, value) : raw_ops::Pad(x, paddings), result);
}

Tensor fit_axis(const Tensor& x, int axis, const Length& length) {
  const Tensor padded = pad_axes(x, axis, {0}, {max(length - length_of(x, axis), 0)});
  return length.known() == padded.shape()[axis] ? padded : slice_axes(padded, axis, {0}, {length});
}

Scope eager_unless(bool symbolic) {
  return symbolic ? Scope([] {}) : eager_scope();
}

Tensor checked(const Tensor& value, const Tensor& condition, const std::string& message) {
  if (!condition.is_symbolic()) {
    if (!std::ranges::all_of(condition.values<bool>(), std::identity())) throw InvalidArgumentError(message);
    return value;
  }
  const Scope after = control_dependencies({raw_ops::Assert(reduce_all(condition), {constant(message)})});
  return identity(value);
}

Length at_least(std::int64_t least, const Length& length, const std::string& message) {
  if (!length.known()) return Length(checked(length.tensor(), length.tensor() >= least, message));
  if (*length.known() < least) throw InvalidArgumentError(message);
  return length;
}

Tensor named(const Tensor& result, const std::string& name) { return name.empty() ? result : identity(result, {name}); }

}  // namespace tfcpp
