#pragma once

#include <cstdint>
#include <optional>

#include "tfcpp/dispatch/variable.h"

namespace tfcpp::keras {

/// Unset, a seed is drawn from the sequence that `set_random_seed` starts.
using Seed = std::optional<std::int64_t>;

/// Makes a program repeatable: initial weights, dropout, shuffling and `tf::random`. Layers that are then made in the
/// same order get the same weights as in Python.
void set_random_seed(std::int64_t seed);

/// A sequence of seeds for stateless random ops. Its position is a variable, so it advances in a traced function too.
class SeedGenerator {
 public:
  explicit SeedGenerator(Seed seed = {});

  Tensor next() const;

 private:
  Variable state_;
};

}  // namespace tfcpp::keras
