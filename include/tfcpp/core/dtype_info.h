#pragma once

#include "tfcpp/core/tensor.h"

/// The properties of Python's `DType` that dtype.h does not have.
namespace tfcpp {

inline bool is_bool(DType dtype) { return dtype == bool_; }
bool is_unsigned(DType dtype);
/// The type of a complex type's parts. Any other type is its own.
DType real_dtype(DType dtype);

struct DTypeLimits {
  long double min;
  long double max;
  /// The distance from 1 to the next value.
  long double epsilon;
};
/// The finite range of an integer or floating-point type.
DTypeLimits limits_of(DType dtype);

// The ends of that range, as scalars of the type itself.
Tensor dtype_min(DType dtype);
Tensor dtype_max(DType dtype);

}  // namespace tfcpp
