#pragma once

#include <iosfwd>
#include <string>

#include "tfcpp/core/operand.h"

namespace tfcpp {

struct VariableOptions {
  /// Whether tapes watch it without being asked.
  bool trainable = true;
  std::string name = "Variable";
  /// For a literal. A tensor must already have it.
  DType dtype = invalid;
};

/// A tensor that can be assigned to. Copies name the same variable. Its shape and dtype are fixed, each update is
/// atomic, and a value that was read never changes.
class Variable {
 public:
  explicit Variable(const Tensor& initial_value, const VariableOptions& options = {});
  explicit Variable(const Literal& initial_value, const VariableOptions& options = {});
  explicit Variable(std::initializer_list<Literal> initial_value, const VariableOptions& options = {})
      : Variable(Literal(initial_value), options) {}

  Tensor value() const;
  operator Tensor() const { return value(); }

  const Variable& assign(const Operand& value) const;
  const Variable& assign_add(const Operand& delta) const;
  const Variable& assign_sub(const Operand& delta) const;

  DType dtype() const;
  const Shape& shape() const;
  const std::string& name() const;
  bool trainable() const;
  /// The resource tensor that raw ops take. Its `id()` is the variable's identity.
  const Tensor& handle() const { return handle_; }

 private:
  const Variable& update(std::string_view op, const Operand& value) const;

  Tensor handle_;
};

std::ostream& operator<<(std::ostream& out, const Variable& variable);

}  // namespace tfcpp
