#pragma once

namespace tfcpp::engine {

/// Thrown to leave a case that is out of the ordinary to a slower way that handles all.
struct Decline {};

inline void require(bool condition) {
  if (!condition) throw Decline();
}

}  // namespace tfcpp::engine
