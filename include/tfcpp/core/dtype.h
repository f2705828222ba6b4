#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace tfcpp {

/// An element type. The numbers are TensorFlow's.
enum class DType : std::uint8_t {
  invalid,
  float32,
  float64,
  int32,
  uint8,
  int16,
  int8,
  string,
  complex64,
  int64,
  bool_,
  qint8,
  quint8,
  qint32,
  bfloat16,
  qint16,
  quint16,
  uint16,
  complex128,
  float16,
  resource,
  variant,
  uint32,
  uint64,
  float8_e5m2,
  float8_e4m3fn,
  float8_e4m3fnuz,
  float8_e4m3b11fnuz,
  float8_e5m2fnuz,
  int4,
  uint4,
};
using enum DType;
inline constexpr DType half = DType::float16;

/// Python's name for the type, such as "float32".
std::string_view dtype_name(DType dtype);
/// The type with Python's name `name`.
DType as_dtype(std::string_view name);
/// The bytes that one element takes in a tensor's buffer.
std::size_t size_of(DType dtype);
bool is_floating(DType dtype);
bool is_complex(DType dtype);
bool is_integer(DType dtype);
/// Whether elements are plain bytes: all types but string, resource and variant.
bool is_plain(DType dtype);
std::ostream& operator<<(std::ostream& out, DType dtype);

/// An element of a float16 tensor.
struct Half {
  Half() = default;
  explicit Half(float value);
  explicit operator float() const;
  std::uint16_t bits = 0;
};

/// An element of a bfloat16 tensor.
struct BFloat16 {
  BFloat16() = default;
  explicit BFloat16(float value);
  explicit operator float() const;
  std::uint16_t bits = 0;
};

/// The dtype whose elements are `T`, or `invalid`.
template <class T>
inline constexpr DType dtype_of = [] {
  if constexpr (std::same_as<T, bool>) return bool_;
  if constexpr (std::signed_integral<T>)
    return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
  if constexpr (std::unsigned_integral<T>)
    return sizeof(T) == 1 ? uint8 : sizeof(T) == 2 ? uint16 : sizeof(T) == 4 ? uint32 : uint64;
  if constexpr (std::same_as<T, float>) return float32;
  if constexpr (std::same_as<T, double>) return float64;
  if constexpr (std::same_as<T, Half>) return float16;
  if constexpr (std::same_as<T, BFloat16>) return bfloat16;
  if constexpr (std::same_as<T, std::complex<float>>) return complex64;
  if constexpr (std::same_as<T, std::complex<double>>) return complex128;
  if constexpr (std::same_as<T, std::string>) return string;
  return invalid;
}();

template <class T>
concept Element = dtype_of<T> != DType::invalid;

}  // namespace tfcpp
