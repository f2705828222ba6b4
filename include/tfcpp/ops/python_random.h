#pragma once

#include <cstdint>
#include <random>

namespace tfcpp::random {

/// The integers of Python's `random.Random(seed)`, from which TensorFlow takes the seeds of its ops.
class PythonRandom {
 public:
  explicit PythonRandom(std::int64_t seed);

  /// Python's `randint(0, last)`, for `last` below 2^31.
  std::int64_t up_to(std::int64_t last);

 private:
  std::mt19937 twister_;
};

}  // namespace tfcpp::random
