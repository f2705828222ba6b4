#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "tfcpp/core/literal.h"
#include "tfcpp/core/tensor.h"

namespace tfcpp {

/// An op's argument that may be a tensor, a variable, or a literal that takes the other argument's dtype.
class Operand {
 public:
  Operand(Tensor tensor) : tensor_(std::move(tensor)) {}
  template <class T>
    requires(std::is_convertible_v<const T&, Tensor> && !std::same_as<T, Tensor>)
  Operand(const T& variable) : tensor_(variable) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Operand(T number) : literal_(std::make_shared<Literal>(number)) {}
  template <class T>
  Operand(std::complex<T> number) : literal_(std::make_shared<Literal>(number)) {}
  Operand(std::initializer_list<Literal> items) : literal_(std::make_shared<Literal>(items)) {}

  /// The tensor. A literal becomes `dtype` if that is given.
  Tensor to_tensor(DType dtype = invalid) const { return literal_ ? literal_->to_tensor(dtype) : *tensor(); }
  /// Null for a literal.
  const Tensor* tensor() const { return literal_ ? nullptr : viewed_ != nullptr ? viewed_ : &tensor_; }
  /// The dtype in which two operands meet: that of the first that is a tensor.
  static DType common_dtype(const Operand& a, const Operand& b);
  /// One that must not outlive `tensor`. Counting references is a sixth of a small op's time.
  static Operand view(const Tensor& tensor) { return Operand(&tensor); }

 private:
  explicit Operand(const Tensor* viewed) : viewed_(viewed) {}

  const Tensor* viewed_ = nullptr;
  Tensor tensor_;
  std::shared_ptr<const Literal> literal_;
};

Tensor operator+(const Operand& a, const Operand& b);
Tensor operator-(const Operand& a, const Operand& b);
Tensor operator*(const Operand& a, const Operand& b);
/// True division, as in Python: integers give floats.
Tensor operator/(const Operand& a, const Operand& b);
/// The remainder has the divisor's sign, as in Python.
Tensor operator%(const Operand& a, const Operand& b);
Tensor operator<(const Operand& a, const Operand& b);
Tensor operator<=(const Operand& a, const Operand& b);
Tensor operator>(const Operand& a, const Operand& b);
Tensor operator>=(const Operand& a, const Operand& b);
Tensor operator==(const Operand& a, const Operand& b);
Tensor operator!=(const Operand& a, const Operand& b);
/// Logical on bool tensors and bitwise on integer ones.
Tensor operator&(const Operand& a, const Operand& b);
Tensor operator|(const Operand& a, const Operand& b);
Tensor operator^(const Operand& a, const Operand& b);
Tensor operator~(const Tensor& x);
Tensor operator-(const Tensor& x);

template <std::same_as<Tensor> T>
Tensor operator+(const T& a, const T& b) {
  return Operand::view(a) + Operand::view(b);
}
template <std::same_as<Tensor> T>
Tensor operator-(const T& a, const T& b) {
  return Operand::view(a) - Operand::view(b);
}
template <std::same_as<Tensor> T>
Tensor operator*(const T& a, const T& b) {
  return Operand::view(a) * Operand::view(b);
}
template <std::same_as<Tensor> T>
Tensor operator/(const T& a, const T& b) {
  return Operand::view(a) / Operand::view(b);
}

inline Tensor& operator+=(Tensor& a, const Operand& b) { return a = a + b; }
inline Tensor& operator-=(Tensor& a, const Operand& b) { return a = a - b; }
inline Tensor& operator*=(Tensor& a, const Operand& b) { return a = a * b; }
inline Tensor& operator/=(Tensor& a, const Operand& b) { return a = a / b; }

}  // namespace tfcpp
