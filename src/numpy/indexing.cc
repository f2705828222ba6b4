#include "tfcpp/numpy/indexing.h"

#include <cstring>

#include "dispatch/tape.h"
#include "numpy/promotion.h"
#include "ops/arguments.h"
#include "ops/lengths.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/numpy/math.h"
#include "tfcpp/ops/indexing.h"

namespace tfcpp::np {
namespace {

using Indices = std::vector<TensorIndex>;
using Kind = Index::Kind;

/// Positions along an axis, counted from its front, as int64.
Tensor checked_positions(const Tensor& indices, const Tensor& x, int axis) {
  if (!is_integer(indices.dtype()) && indices.size() != 0)
    throw InvalidArgumentError("Expected indices to be integers, got ", indices.spec());
  const Tensor positions = tf::cast(indices, int64);
  const Tensor size = tf::cast(size_along(x, axis), int64);
  const Tensor from_front = tf::where(positions < 0, positions + size, positions);
  // A session runs only what a result depends on, and a bad index may still be a good position in the flat array.
  return tf::checked(from_front, (from_front >= 0) & (from_front < size),
                     detail::concat("An index is out of bounds for axis ", axis, " of shape ", x.shape()));
}

Tensor slice_positions(const TensorIndex& part, std::int64_t size) {
  if (part.start.defined() || part.stop.defined()) return arange(size)[part];
  const std::int64_t step = part.index.step;
  if (step == 0) throw InvalidArgumentError("A slice's step cannot be 0");
  const std::int64_t first = step > 0 ? 0 : -1;
  const std::int64_t last = first + size;
  const auto resolve = [&](Index::Bound bound, std::int64_t open) {
    return bound ? std::clamp(*bound < 0 ? *bound + size : *bound, first, last) : open;
  };
  const std::int64_t start = resolve(part.index.start, step > 0 ? first : last);
  const std::int64_t stop = resolve(part.index.stop, step > 0 ? last : first);
  return tf::range(start, step > 0 ? std::max(start, stop) : std::min(start, stop), {.delta = step, .dtype = int64});
}

bool is_mask(const TensorIndex& part) {
  return part.index.kind == Kind::position && part.start.defined() && part.start.dtype() == bool_;
}

int axes_taken(const TensorIndex& part) {
  if (is_mask(part)) return ndim(part.start);
  return part.index.kind == Kind::position || part.index.kind == Kind::range ? 1 : 0;
}

/// How many axes an ellipsis stands for. Without one, that many are left over at the end.
int spare_axes(const Tensor& a, const Indices& indices) {
  int spare = a.rank();
  for (const TensorIndex& part : indices) spare -= axes_taken(part);
  const auto is_ellipsis = [](const TensorIndex& part) { return part.index.kind == Kind::ellipsis; };
  if (spare < 0 || std::ranges::count_if(indices, is_ellipsis) > 1)
    throw InvalidArgumentError("Expected at most one ellipsis and ", a.rank(), " indices for shape ", a.shape());
  return spare;
}

/// Where each selected element is in the flattened array, in the shape of the selection.
Tensor flat_positions(const Tensor& a, const Indices& indices) {
  const Shape& shape = a.shape();
  if (!shape.is_fully_defined()) throw InvalidArgumentError("NumPy's subscripts need a known shape, got ", shape);
  int spare = spare_axes(a, indices);
  int axis = 0;
  const auto stride = [&] { return shape[slice(axis, none)].num_elements(); };  // Of the axis before `axis`.
  std::vector<Tensor> terms;  // Each adds its own axes to the selection.
  const auto add_slice = [&](const TensorIndex& part) {
    const Tensor positions = slice_positions(part, shape[axis++]);
    terms.push_back(positions * stride());
  };

  // Positions, arrays and masks broadcast into one term. It stays in their place unless something parts them.
  Tensor picked;
  std::size_t place = 0;
  for (const TensorIndex& part : indices) {
    if (part.index.kind == Kind::range) add_slice(part);
    if (part.index.kind == Kind::new_axis) terms.push_back(np::zeros(1, {int64}));
    for (; part.index.kind == Kind::ellipsis && spare > 0; --spare) add_slice(tf::all);
    if (part.index.kind != Kind::position) continue;
    if (is_mask(part) && !part.start.shape().is_compatible_with(shape[slice(axis, axis + axes_taken(part))]))
      throw InvalidArgumentError("A mask of shape ", part.start.shape(), " does not fit shape ", shape, " from axis ",
                                 axis);
    const Tensor positions =
        is_mask(part) ? tf::where(tf::reshape(part.start, {-1}))(tf::all, 0)
                      : checked_positions(part.start.defined() ? part.start : tf::constant(*part.index.start), a, axis);
    axis += axes_taken(part);
    if (!picked.defined()) place = terms.size();
    if (picked.defined() && (&part - 1)->index.kind != Kind::position) place = 0;
    picked = picked.defined() ? picked + positions * stride() : positions * stride();
  }
  for (; spare > 0; --spare) add_slice(tf::all);
  if (picked.defined()) terms.insert(terms.begin() + place, picked);

  Tensor positions = tf::constant(std::int64_t{0});
  for (const Tensor& term : terms) positions = with_trailing_axes(positions, ndim(term)) + term;
  return positions;
}

void write_in_place(Tensor& a, std::span<const std::int64_t> positions, const Tensor& updates) {
  if (a.dtype() == string) {
    const auto texts = a.mutable_values<std::string>();
    for (std::size_t i = 0; i < positions.size(); ++i) texts[positions[i]] = updates.values<std::string>()[i];
    return;
  }
  const std::size_t size = size_of(a.dtype());
  std::byte* const to = a.mutable_bytes().data();
  const std::byte* const from = updates.bytes().data();
  for (std::size_t i = 0; i < positions.size(); ++i) std::memcpy(to + positions[i] * size, from + i * size, size);
}

}  // namespace

Tensor getitem(const Tensor& a, const Indices& indices) {
  // Whole rows are quicker to copy than their elements.
  if (indices.size() == 1 && indices[0].index.kind == Kind::position && indices[0].start.defined() &&
      !is_mask(indices[0]))
    return take(a, indices[0].start, {0});
  return tf::gather(tf::reshape(a, {-1}), flat_positions(a, indices));
}

void setitem(Tensor& a, const Indices& indices, const ArrayLike& value) {
  const Tensor positions = flat_positions(a, indices);
  Tensor updates = value.to_tensor(a.dtype());
  while (updates.rank() > positions.rank() && updates.shape()[0] == 1) updates = updates[0];
  updates = tf::broadcast_to(updates, sizes_of(positions));
  if (executing_eagerly() && !Tape::any_recording()) {
    write_in_place(a, positions.values<std::int64_t>(), updates);
    return;
  }
  const Tensor flat =
      tf::tensor_scatter_nd_update(tf::reshape(a, {-1}), tf::reshape(positions, {-1, 1}), tf::reshape(updates, {-1}));
  a = tf::reshape(flat, a.shape());
}

void setitem(const Variable& a, const Indices& indices, const ArrayLike& value) {
  Tensor changed = a.value();
  setitem(changed, indices, value);
  a.assign(changed);
}

Selection::Selection(Tensor& tensor, Indices indices)
    : read_([&tensor, indices] { return getitem(tensor, indices); }),
      write_([&tensor, indices = std::move(indices)](const ArrayLike& value) { setitem(tensor, indices, value); }) {}

Selection::Selection(const Variable& variable, Indices indices)
    : read_([variable, indices] { return getitem(variable, indices); }),
      write_([variable, indices = std::move(indices)](const ArrayLike& value) { setitem(variable, indices, value); }) {}

void Selection::operator+=(const ArrayLike& value) const { update(np::add, value); }
void Selection::operator-=(const ArrayLike& value) const { update(np::subtract, value); }
void Selection::operator*=(const ArrayLike& value) const { update(np::multiply, value); }
void Selection::operator/=(const ArrayLike& value) const { update(np::divide, value); }

void Selection::update(Tensor (*op)(const ArrayLike&, const ArrayLike&), const ArrayLike& value) const {
  const Tensor before = read_();
  const Tensor after = op(before, value);
  if (kind_of(after.dtype()) > kind_of(before.dtype()))
    throw InvalidArgumentError("The result is ", after.dtype(), ", which an array of ", before.dtype(), " cannot hold");
  write_(after);
}

Tensor take(const ArrayLike& a, const ArrayLike& indices, const FlatAxisOptions& options) {
  const auto [x, axis] = along(a.to_tensor(), options.axis);
  return tf::gather(x, checked_positions(indices.to_tensor(), x, axis), {.axis = axis});
}

Tensor take_along_axis(const ArrayLike& arr, const ArrayLike& indices, int axis) {
  const auto [x, from_front] = along(arr.to_tensor(), axis);
  if (ndim(indices) != x.rank())
    throw InvalidArgumentError("take_along_axis: expected indices of rank ", x.rank(), ", got rank ", ndim(indices));
  // Every other axis is indexed by its own positions.
  Tensor flat = tf::constant(std::int64_t{0});
  for (int i = 0; i < x.rank(); ++i) {
    const Tensor size = tf::cast(size_along(x, i), int64);
    flat = flat * size + (i == from_front ? checked_positions(indices.to_tensor(), x, i)
                                          : with_trailing_axes(tf::range(size), x.rank() - 1 - i));
  }
  return tf::gather(tf::reshape(x, {-1}), flat);
}

Tensor argwhere(const ArrayLike& a) { return tf::where(a.to_tensor(bool_)); }

std::vector<Tensor> nonzero(const ArrayLike& a) {
  if (ndim(a) == 0) throw InvalidArgumentError("nonzero: expected at least one axis, got a scalar");
  return tf::unstack(argwhere(a), {.num = ndim(a), .axis = 1});
}

}  // namespace tfcpp::np
