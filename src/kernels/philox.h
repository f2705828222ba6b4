#pragma once

#include "kernels/kernel.h"

/// TensorFlow's random numbers: Philox 4x32 with ten rounds. A key is one uint64 and a counter is two.
namespace tfcpp::kernels {

/// Input 1 is the key and input 2 the counter. Writes `count` floats in [0, 1).
Kernel uniform_floats(std::int64_t count, int threads);

/// The same for the standard normal distribution.
Kernel normal_floats(std::int64_t count, int threads);

/// Scrambles a seed of two integers into a key and a counter.
Kernel key_and_counter(DType seed_type);

}  // namespace tfcpp::kernels
