#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tfcpp/ops/array.h"

/// With the same seeds, these give the same numbers as Python.
namespace tfcpp::random {

/// Sets the global seed, and restarts every seeded sequence.
void set_seed(std::int64_t seed);

struct UniformOptions {
  Operand minval = 0;
  /// Unset, it is 1. Integers need it.
  std::optional<Operand> maxval{};
  DType dtype = float32;
  std::optional<std::int64_t> seed{};
  std::string name{};
};
Tensor uniform(const Sizes& shape, const UniformOptions& options = {});

struct NormalOptions {
  Operand mean = 0;
  Operand stddev = 1;
  DType dtype = float32;
  std::optional<std::int64_t> seed{};
  std::string name{};
};
Tensor normal(const Sizes& shape, const NormalOptions& options = {});
/// Draws again whatever falls more than two deviations from the mean.
Tensor truncated_normal(const Sizes& shape, const NormalOptions& options = {});

// The result of a stateless function depends on nothing but its arguments. `seed` is two integers.

struct StatelessUniformOptions {
  Operand minval = 0;
  std::optional<Operand> maxval{};
  DType dtype = float32;
  std::string name{};
};
Tensor stateless_uniform(const Sizes& shape, const Operand& seed, const StatelessUniformOptions& options = {});

struct StatelessNormalOptions {
  Operand mean = 0;
  Operand stddev = 1;
  DType dtype = float32;
  std::string name{};
};
Tensor stateless_normal(const Sizes& shape, const Operand& seed, const StatelessNormalOptions& options = {});
Tensor stateless_truncated_normal(const Sizes& shape, const Operand& seed, const StatelessNormalOptions& options = {});

}  // namespace tfcpp::random
