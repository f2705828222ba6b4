#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tfcpp/core/tensor.h"

namespace tfcpp {

/// A number or string, or nested braces of them. Like a Python value, it has no dtype until it becomes a tensor.
class Literal {
 public:
  using Scalar = std::variant<bool, std::int64_t, std::uint64_t, double, std::complex<double>, std::string>;

  Literal(std::initializer_list<Literal> items);
  template <std::integral T>
  Literal(T value) : natural_(dtype_of<T>) {
    if constexpr (std::same_as<T, bool>)
      scalars_.emplace_back(value);
    else if constexpr (std::signed_integral<T>)
      scalars_.emplace_back(std::int64_t{value});
    else
      scalars_.emplace_back(std::uint64_t{value});
  }
  template <std::floating_point T>
  Literal(T value) : scalars_(1, static_cast<double>(value)) {}
  template <std::floating_point T>
  Literal(std::complex<T> value) : scalars_(1, std::complex<double>(value)), natural_(dtype_of<std::complex<T>>) {}
  Literal(Half value) : scalars_(1, double{static_cast<float>(value)}), natural_(float16) {}
  Literal(BFloat16 value) : scalars_(1, double{static_cast<float>(value)}), natural_(bfloat16) {}
  Literal(const char* text);
  Literal(std::string_view text) : Literal(std::string(text)) {}
  Literal(const std::string& text) : scalars_(1, text), natural_(string) {}

  /// The dtype it takes when none is asked for. As in Python, real numbers become float32.
  DType natural_dtype() const { return natural_; }
  /// Converts as Python does: a real number never becomes an integer, and an integer must fit.
  Tensor to_tensor(DType dtype = invalid) const;

 private:
  std::vector<Scalar> scalars_;
  Shape shape_;
  DType natural_ = float32;
};

}  // namespace tfcpp
