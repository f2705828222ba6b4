#pragma once

#include <functional>

#include "tfcpp/numpy/array.h"

namespace tfcpp {
class Variable;
}

namespace tfcpp::np {

/// `a[indices]` with all of NumPy's subscripts: positions, slices, integer arrays and masks. The shape must be known.
Tensor getitem(const Tensor& a, const std::vector<TensorIndex>& indices);
/// `a[indices] = value`. Only `a` itself changes, never a copy of it, and it is written in place if there is none.
void setitem(Tensor& a, const std::vector<TensorIndex>& indices, const ArrayLike& value);
/// A variable is read, changed and assigned, which is not one atomic step.
void setitem(const Variable& a, const std::vector<TensorIndex>& indices, const ArrayLike& value);

/// What `at` returns. It lasts only as long as the expression.
class Selection {
 public:
  using Indices = std::vector<TensorIndex>;
  Selection(Tensor& tensor, Indices indices);
  Selection(const Variable& variable, Indices indices);
  Selection(const Selection&) = delete;

  operator Tensor() const { return read_(); }
  // NOLINTBEGIN(misc-unconventional-assign-operator): it assigns to the array.
  void operator=(const ArrayLike& value) const { write_(value); }
  void operator=(const Selection& other) const { write_(other.read_()); }
  // NOLINTEND(misc-unconventional-assign-operator)
  void operator+=(const ArrayLike& value) const;
  void operator-=(const ArrayLike& value) const;
  void operator*=(const ArrayLike& value) const;
  void operator/=(const ArrayLike& value) const;

 private:
  void update(Tensor (*op)(const ArrayLike&, const ArrayLike&), const ArrayLike& value) const;

  std::function<Tensor()> read_;
  std::function<void(const ArrayLike&)> write_;
};

/// A part of a tensor or a variable to assign to: `np::at(x, tf::all, 0) = 1`.
template <class Target, std::convertible_to<TensorIndex>... Indices>
Selection at(Target& target, const Indices&... indices) {
  return {target, {TensorIndex(indices)...}};
}

// A negative index counts from the end.
Tensor take(const ArrayLike& a, const ArrayLike& indices, const FlatAxisOptions& options = {});
Tensor take_along_axis(const ArrayLike& arr, const ArrayLike& indices, int axis = -1);

/// The coordinates of the elements that are not zero: a row for each of them, or a vector for each axis.
Tensor argwhere(const ArrayLike& a);
std::vector<Tensor> nonzero(const ArrayLike& a);

}  // namespace tfcpp::np
