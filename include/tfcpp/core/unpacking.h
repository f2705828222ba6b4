#pragma once

#include <algorithm>

#include "tfcpp/core/error.h"

namespace tfcpp::detail {

/// Refuses compressed data that is far larger than real data of its size would be.
inline void check_unpacked_size(double unpacked_bytes, double packed_bytes) {
  constexpr double kGiB = 1 << 30;
  constexpr double kAlwaysAllowed = 4 * kGiB;
  constexpr double kLargestRatio = 100;
  if (unpacked_bytes <= std::max(kAlwaysAllowed, kLargestRatio * packed_bytes)) return;
  throw ResourceExhaustedError("it would unpack to ", unpacked_bytes / kGiB, " GiB. The limit is ",
                               kAlwaysAllowed / kGiB, " GiB, or ", kLargestRatio, " times the packed size");
}

}  // namespace tfcpp::detail
