#pragma once

#include <concepts>
#include <cstdint>
#include <optional>

namespace tfcpp {

/// One subscript: an integer, `slice(...)`, `all`, `newaxis` or `ellipsis`.
struct Index {
  enum class Kind : std::uint8_t { position, range, new_axis, ellipsis };
  using Bound = std::optional<std::int64_t>;

  template <std::integral T>
  constexpr Index(T position) : kind(Kind::position), start(static_cast<std::int64_t>(position)) {}
  constexpr explicit Index(Kind of, Bound from = {}, Bound to = {}, std::int64_t by = 1)
      : kind(of), start(from), stop(to), step(by) {}

  Kind kind;
  Bound start;
  Bound stop;
  std::int64_t step = 1;
};

/// Python's `None`, for a bound that is left open.
inline constexpr std::nullopt_t none = std::nullopt;
inline constexpr Index all{Index::Kind::range};
inline constexpr Index newaxis{Index::Kind::new_axis};
inline constexpr Index ellipsis{Index::Kind::ellipsis};

/// Python's `start:stop:step`.
constexpr Index slice(Index::Bound start, Index::Bound stop, std::int64_t step = 1) {
  return Index(Index::Kind::range, start, stop, step);
}

}  // namespace tfcpp
