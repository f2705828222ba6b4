#pragma once

#include <chrono>

namespace tfcpp::bench {

/// How long `work()` takes.
template <class Work>
double seconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace tfcpp::bench
