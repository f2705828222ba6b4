#pragma once

#include "tfcpp/numpy/array.h"

/// What the NumPy functions share. Ops are always named with `tf::`, since most names exist on both sides.
namespace tfcpp::np {

namespace tf = ::tfcpp;

inline bool is_inexact(DType dtype) { return is_floating(dtype) || is_complex(dtype); }

/// The kinds in the order in which they give way: bool, integer, real, complex.
int kind_of(DType dtype);

/// The smallest inexact dtype that holds every value of `dtype`.
DType smallest_inexact(DType dtype);
/// An inexact dtype as it is, and float64 for any other.
DType inexact_or_double(DType dtype);
/// A dtype that holds every value of `dtype`, and for which every op has a kernel.
DType working_type(DType dtype);

/// `a`, flattened if there is no axis, and the axis counted from the front.
std::pair<Tensor, int> along(const Tensor& a, std::optional<int> axis);

/// `a` with `count` more axes of size 1 at its end.
Tensor with_trailing_axes(const Tensor& a, int count);

}  // namespace tfcpp::np
