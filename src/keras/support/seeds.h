#pragma once

#include <cstdint>

#include "tfcpp/keras/random.h"

namespace tfcpp::keras {

/// The pair of integers that a stateless op takes for `seed`.
Tensor seed_pair(Seed seed);

/// A seed for the order of one `fit`'s samples, which `set_random_seed` decides.
std::int64_t draw_shuffle_seed();

}  // namespace tfcpp::keras
