#pragma once

#include <string_view>

#include "tfcpp/core/error.h"

// Each check returns its value. `what` names it in the error, and NaN passes none of them.
namespace tfcpp::keras {

template <class T>
T require_positive(T value, std::string_view what) {
  if (value > 0) return value;
  throw InvalidArgumentError("Expected ", what, " to be positive, got ", value);
}

template <class T>
T require_non_negative(T value, std::string_view what) {
  if (value >= 0) return value;
  throw InvalidArgumentError("Expected ", what, " to be 0 or more, got ", value);
}

inline double require_fraction(double value, std::string_view what) {
  if (value >= 0 && value <= 1) return value;
  throw InvalidArgumentError("Expected ", what, " to be from 0 to 1, got ", value);
}

}  // namespace tfcpp::keras
