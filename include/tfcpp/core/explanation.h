#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

namespace tfcpp {

/// How the engine runs a function: what it fused, and what it left to libtensorflow.
struct Explanation {
  struct Plan {
    std::string inputs;
    std::vector<std::string> steps;
    std::size_t arena_bytes = 0;
  };

  /// The plans that calls have built, most recently used first.
  std::vector<Plan> plans;
  /// The type of each op that a plan leaves to libtensorflow.
  std::vector<std::string> fallback_ops;

  /// Lists an op type, unless it is listed.
  void add_fallback(const std::string& op);
};

std::ostream& operator<<(std::ostream& out, const Explanation& explanation);

}  // namespace tfcpp
