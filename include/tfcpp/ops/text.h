#pragma once

#include <concepts>
#include <string>
#include <utility>

#include "tfcpp/core/literal.h"

namespace tfcpp {

/// An argument that is a string tensor, a C++ string, or braces of strings.
class Text {
 public:
  template <std::convertible_to<Tensor> T>
  Text(T&& tensor) : tensor_(std::forward<T>(tensor)) {}
  template <std::convertible_to<std::string> T>
  Text(const T& text) : tensor_(Literal(std::string(text)).to_tensor()) {}
  Text(std::initializer_list<Literal> items) : tensor_(Literal(items).to_tensor(string)) {}

  const Tensor& tensor() const { return tensor_; }

 private:
  Tensor tensor_;
};

}  // namespace tfcpp
