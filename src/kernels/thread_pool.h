#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

namespace tfcpp::kernels {

/// Runs `task(0)` to `task(count - 1)`, and rethrows an exception of theirs. The caller takes part, and does them all
/// if the workers are asleep or another call has them.
void parallel_for(int count, const std::function<void(int)>& task);

/// How many of `threads` are worth waking for `work`, in rough units of one cheap operation on one element.
inline int threads_for(std::int64_t work, int threads) {
  constexpr std::int64_t kWorkPerThread = 16 * 1024;
  return static_cast<int>(std::clamp<std::int64_t>(work / kWorkPerThread, 1, threads));
}

/// How many threads are worth using for this many multiplications.
inline int threads_to_multiply(double products, int threads) {
  constexpr double kProductsPerWork = 16;
  return threads_for(static_cast<std::int64_t>(std::min(products / kProductsPerWork, 1e15)), threads);
}

/// Cuts `count` items into `parts` runs and calls `body(begin, end, part)` for each. The cuts do not depend on which
/// threads are free, so neither do results.
template <class Body>
void parallel_ranges(std::int64_t count, int parts, const Body& body) {
  if (parts == 1 || count == 1) {
    body(std::int64_t{0}, count, 0);
    return;
  }
  const auto task = [&](int part) {
    const std::int64_t begin = count * part / parts;
    const std::int64_t end = count * (part + 1) / parts;
    if (begin < end) body(begin, end, part);
  };
  parallel_for(parts, std::ref(task));
}

}  // namespace tfcpp::kernels
