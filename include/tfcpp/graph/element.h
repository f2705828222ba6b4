#pragma once

#include <concepts>
#include <string>
#include <variant>
#include <vector>

#include "tfcpp/core/operand.h"
#include "tfcpp/graph/operation.h"

namespace tfcpp {

/// A part of a graph: a tensor, a variable, an operation, or the name of one ("x:0" is a tensor, "x" an operation).
class GraphElement {
 public:
  template <std::convertible_to<Tensor> T>
  GraphElement(const T& tensor) : value_(std::in_place_type<Tensor>, tensor) {}
  GraphElement(const Operation& operation) : value_(operation) {}
  GraphElement(const char* name) : value_(std::string(name)) {}
  GraphElement(const std::string& name) : value_(name) {}

  const std::variant<Tensor, Operation, std::string>& variant() const { return value_; }

 private:
  std::variant<Tensor, Operation, std::string> value_;
};

/// A list of them: `{loss, train}`, or a vector of any one kind.
class GraphElements : public std::vector<GraphElement> {
 public:
  GraphElements() = default;
  GraphElements(std::initializer_list<GraphElement> elements) : vector(elements) {}
  template <std::convertible_to<GraphElement> T>
  GraphElements(const std::vector<T>& elements) : vector(elements.begin(), elements.end()) {}
};

/// A value to use in place of a graph's tensor. A literal takes that tensor's dtype.
struct Feed {
  GraphElement key;
  Operand value;
};

class Feeds : public std::vector<Feed> {
 public:
  using vector::vector;
};

}  // namespace tfcpp
