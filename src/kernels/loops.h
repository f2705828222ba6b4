#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "tfcpp/core/dtype.h"

namespace tfcpp::kernels {

/// One elementwise op over `count` elements of up to three inputs. `out` may be one of them.
using Loop = void (*)(void* out, const void* a, const void* b, const void* c, std::size_t count);

struct LoopEntry {
  std::string_view op;  // TensorFlow's name for it, if it has one.
  DType input;          // Of the last input.
  DType output;
  Loop loop;
};

/// Every loop, for this processor. "Identity" copies.
const std::vector<LoopEntry>& all_loops();

/// Null if there is none.
Loop find_loop(std::string_view op, DType input, DType output);

/// One loop for `second` of `first(a, b)` and `c`, where the former is its operand number `side`. A `first` with one
/// operand ignores `b`. Null if there is none.
Loop find_paired_loop(Loop first, Loop second, std::size_t side);

}  // namespace tfcpp::kernels
