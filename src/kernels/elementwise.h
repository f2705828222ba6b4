#pragma once

#include <span>
#include <vector>

#include "kernels/kernel.h"
#include "kernels/loops.h"
#include "tfcpp/core/shape.h"

namespace tfcpp::kernels {

/// Elementwise ops that run as one pass. Its terms are numbered: first the inputs, then the instructions.
struct Expression {
  struct Instruction {
    Loop loop = nullptr;
    DType dtype = invalid;
    SmallVector<int, 3> operands{};
  };
  /// An input that is not broadcast, but is a matrix from which another, of int32, picks each row of the result.
  struct Lookup {
    int table;
    int rows;
  };

  /// Returns the new term.
  int add(Loop loop, DType dtype, SmallVector<int, 3> operands) {
    instructions.push_back({loop, dtype, std::move(operands)});
    return input_count + static_cast<int>(instructions.size()) - 1;
  }

  int input_count = 0;
  std::vector<Instruction> instructions;
  std::vector<Lookup> lookups;
  std::vector<int> results;  // Distinct instructions.
};

/// Evaluates `expression` a cache-sized tile at a time. The inputs that it reads broadcast to `shape`.
Kernel elementwise(const Expression& expression, std::span<const TensorSpec> inputs, const Shape& shape, int threads);

}  // namespace tfcpp::kernels
