#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <vector>

#include "ops/arguments.h"
#include "tfcpp/core/scope.h"

/// Shape arithmetic for functions that are composed of several ops. It is done at once on the dimensions that are
/// known, and becomes ops only for the others.
namespace tfcpp {

/// A size or an offset along one axis.
class Length {
 public:
  template <std::integral T>
  Length(T value) : known_(value) {}
  /// From an integer scalar.
  explicit Length(const Operand& scalar);

  const std::optional<std::int64_t>& known() const { return known_; }
  /// An int32 scalar.
  Tensor tensor() const;
  Tensor as(DType dtype) const;

  friend Length operator+(const Length& a, const Length& b);
  friend Length operator-(const Length& a, const Length& b);
  friend Length operator*(const Length& a, const Length& b);
  /// Rounds down.
  friend Length operator/(const Length& a, const Length& b);
  friend Length max(const Length& a, const Length& b);
  friend Length min(const Length& a, const Length& b);

 private:
  std::optional<std::int64_t> known_;
  Tensor computed_;
};

using Lengths = std::vector<Length>;

Length divide_up(const Length& a, const Length& b);
Length product(const Lengths& lengths);

/// The rank of `x`. `function` names the caller in the error if it is unknown or below `least`.
int known_rank(const Tensor& x, std::string_view function, int least);
Length length_of(const Tensor& x, int axis);
Lengths lengths_of(const Tensor& x);
/// The elements of an integer vector of known size.
Lengths unpack_lengths(const Tensor& vector);
/// An int32 vector.
Tensor pack_lengths(const Lengths& lengths);
/// `x`, after telling the graph what is known of its `lengths`.
Tensor with_lengths(Tensor x, const Lengths& lengths);

Tensor reshape_to(const Tensor& x, const Lengths& lengths);
/// `x` with `count` axes from `axis` on reshaped to `lengths`.
Tensor reshape_axes(const Tensor& x, int axis, int count, const Lengths& lengths);
/// `x` with the axis `from` moved to `to`.
Tensor move_axis(const Tensor& x, int from, int to);
/// Slices consecutive axes, from `axis` on.
Tensor slice_axes(const Tensor& x, int axis, const Lengths& begin, const Lengths& size);
/// Pads consecutive axes, from `axis` on, with zeros unless `value` is given.
Tensor pad_axes(const Tensor& x, int axis, const Lengths& before, const Lengths& after, const Tensor& value = {});
/// Cuts the end of an axis off, or pads it with zeros.
Tensor fit_axis(const Tensor& x, int axis, const Length& length);

/// Makes ops eager even in a graph, unless their inputs are `symbolic`.
Scope eager_unless(bool symbolic);

/// `value`, if all of `condition` holds. Otherwise `message` is raised: now, or when the graph runs.
Tensor checked(const Tensor& value, const Tensor& condition, const std::string& message);
/// `length`, checked in the same way.
Length at_least(std::int64_t least, const Length& length, const std::string& message);

/// `result` under the name that the caller asked for, if any.
Tensor named(const Tensor& result, const std::string& name);

}  // namespace tfcpp
