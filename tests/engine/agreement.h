#pragma once

#include <cmath>

#include "support/expect.h"

namespace tfcpp::testing {

inline constexpr double kTolerance = 2e-5;

/// What libtensorflow computed, and how closely the engine has to follow it.
struct Reference {
  Tensor tensor;
  /// Whether two right implementations agree on every bit. Only then may a step or a pole be applied to it.
  bool exact = true;
  /// Whether it may be NaN where the reference is infinite, and the reverse. Nothing is computed from it.
  bool loose = false;
  /// Whether it may also be NaN where the reference is finite, as when a filter is multiplied by padding.
  bool spreads = false;
};

inline float largest_finite(const Tensor& tensor) {
  float largest = 1;
  for (const float value : tensor.values<float>())
    largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  return largest;
}

/// A sum's rounding error follows the size of its terms, so the tolerance follows the tensor's largest element.
inline ::testing::AssertionResult agrees(const Tensor& actual, const Reference& expected) {
  if (actual.spec() != expected.tensor.spec())
    return ::testing::AssertionFailure() << actual.spec() << " is not " << expected.tensor.spec();
  const double tolerance = expected.exact ? 0 : kTolerance * largest_finite(expected.tensor);
  const float* next = actual.values<float>().data();
  for (const float& wanted : expected.tensor.values<float>()) {
    const float got = *next++;
    if (got == wanted || std::abs(got - wanted) <= tolerance || (std::isnan(got) && std::isnan(wanted))) continue;
    if (expected.loose && !std::isfinite(got) && (expected.spreads || !std::isfinite(wanted))) continue;
    return ::testing::AssertionFailure() << "element " << &wanted - expected.tensor.values<float>().data() << " of "
                                         << actual.spec() << " is " << got << ", not " << wanted;
  }
  return ::testing::AssertionSuccess();
}

}  // namespace tfcpp::testing
