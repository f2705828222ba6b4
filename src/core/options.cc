#include "tfcpp/core/options.h"

#include <absl/strings/match.h>

#include <algorithm>

#include "tfcpp/core/error.h"

namespace tfcpp {

std::vector<std::int64_t> Extents::expand(int rank, std::string_view what) const {
  const bool fits = sizes_.size() == 1 || std::ssize(sizes_) == rank;
  if (!fits || std::ranges::min(sizes_) < 1) {
    throw InvalidArgumentError("Expected ", what, " to be one positive number or ", rank, " of them, got {",
                               detail::join(sizes_), "}");
  }
  return sizes_.size() == 1 ? std::vector(rank, sizes_[0]) : sizes_;
}

std::size_t detail::find_choice(std::string_view what, std::span<const std::string_view> names, std::string_view text) {
  const auto found = std::ranges::find_if(names, [&](auto name) { return absl::EqualsIgnoreCase(name, text); });
  if (found == names.end())
    throw InvalidArgumentError("Expected ", what, " to be one of ", join(names), ", got '", text, "'");
  return found - names.begin();
}

}  // namespace tfcpp
