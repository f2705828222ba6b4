#pragma once

#include "tfcpp/core/dtype.h"
#include "tfcpp/core/error.h"

namespace tfcpp {

/// Calls `visit(T{})` with the C++ type of `dtype`'s elements. Quantised types are their integers.
template <class Visit>
auto visit_dtype(DType dtype, Visit visit) {
  switch (dtype) {
    case float16:
      return visit(Half{});
    case bfloat16:
      return visit(BFloat16{});
    case float32:
      return visit(float{});
    case float64:
      return visit(double{});
    case int8:
    case qint8:
    case int4:
      return visit(std::int8_t{});
    case int16:
    case qint16:
      return visit(std::int16_t{});
    case int32:
    case qint32:
      return visit(std::int32_t{});
    case int64:
      return visit(std::int64_t{});
    case uint8:
    case quint8:
    case uint4:
      return visit(std::uint8_t{});
    case uint16:
    case quint16:
      return visit(std::uint16_t{});
    case uint32:
      return visit(std::uint32_t{});
    case uint64:
      return visit(std::uint64_t{});
    case bool_:
      return visit(bool{});
    case complex64:
      return visit(std::complex<float>{});
    case complex128:
      return visit(std::complex<double>{});
    case string:
      return visit(std::string{});
    default:
      throw InvalidArgumentError("Elements of dtype ", dtype, " have no C++ type");
  }
}

template <class T>
concept ComplexElement = std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

template <class T>
concept ShortFloat = std::same_as<T, Half> || std::same_as<T, BFloat16>;

}  // namespace tfcpp
