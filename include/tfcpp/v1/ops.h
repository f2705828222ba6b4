#pragma once

#include "tfcpp/core/options.h"
#include "tfcpp/dispatch/variable.h"

/// Ops that only TensorFlow 1 has.
namespace tfcpp::v1 {

/// Floors the quotient of integers, and divides other numbers truly.
Tensor div(const Operand& x, const Operand& y, const NameOptions& options = {});

Tensor is_variable_initialized(const Variable& variable);

// Each changes the rows at `indices` atomically, and gives the variable's value after that.
Tensor scatter_update(const Variable& ref, const Operand& indices, const Operand& updates,
                      const NameOptions& options = {});
Tensor scatter_add(const Variable& ref, const Operand& indices, const Operand& updates,
                   const NameOptions& options = {});
Tensor scatter_sub(const Variable& ref, const Operand& indices, const Operand& updates,
                   const NameOptions& options = {});

}  // namespace tfcpp::v1
