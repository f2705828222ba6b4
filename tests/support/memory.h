#pragma once

#include <malloc.h>

#include <cstdint>
#include <functional>

namespace tfcpp::testing {

/// How many bytes of the heap `repeat` keeps, after as many warm-up rounds as a tenth of `count`.
inline std::int64_t growth(int count, const std::function<void(int)>& repeat) {
  const auto in_use = [] { return static_cast<std::int64_t>(mallinfo().uordblks + mallinfo().hblkhd); };
  for (int i = 0; i < count / 10; ++i) repeat(i);
  const std::int64_t before = in_use();
  for (int i = 0; i < count; ++i) repeat(i);
  return in_use() - before;
}

}  // namespace tfcpp::testing
