#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "core/thread_state.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tf = tfcpp;

namespace tfcpp::testing {

/// Whether two tensors have one shape and dtype, NaN and infinity in the same places, and otherwise differ by at most
/// `tolerance` times the larger of 1 and the expected magnitude.
inline ::testing::AssertionResult is_close(const Tensor& actual, const Tensor& expected, double tolerance = 0) {
  const auto failure = [&] { return ::testing::AssertionFailure() << "got " << actual << "\nexpected " << expected; };
  if (!actual.defined() || actual.spec() != expected.spec()) return failure();
  if (actual.dtype() == string) {
    return actual.to_vector<std::string>() == expected.to_vector<std::string>() ? ::testing::AssertionSuccess()
                                                                                : failure();
  }
  if (!is_floating(actual.dtype()))
    return std::ranges::equal(actual.bytes(), expected.bytes()) ? ::testing::AssertionSuccess() : failure();
  const Scope eager = eager_scope();  // A test may be building a graph.
  const auto got = cast(actual, float64).to_vector<double>();
  const auto wanted = cast(expected, float64).to_vector<double>();
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] == wanted[i] || (std::isnan(got[i]) && std::isnan(wanted[i]))) continue;
    if (std::isfinite(wanted[i]) && std::abs(got[i] - wanted[i]) <= tolerance * std::max(1.0, std::abs(wanted[i])))
      continue;
    return failure() << "\nelement " << i << " is " << got[i] << ", not " << wanted[i];
  }
  return ::testing::AssertionSuccess();
}

/// The same against a literal, which takes the tensor's dtype.
inline ::testing::AssertionResult is_close(const Tensor& actual, const Literal& expected, double tolerance = 0) {
  return is_close(actual, expected.to_tensor(actual.dtype()), tolerance);
}

/// Matches a callable that throws `E` with `text` in its message.
template <class E>
auto throws(const std::string& text) {
  return ::testing::ThrowsMessage<E>(::testing::HasSubstr(text));
}

}  // namespace tfcpp::testing

using tfcpp::testing::is_close;
using tfcpp::testing::throws;
