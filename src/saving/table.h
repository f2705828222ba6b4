#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace tfcpp::saving {

inline constexpr char kUncompressed = 0;
inline constexpr std::size_t kFooterSize = 48;
inline constexpr std::uint64_t kMagic = 0xDB4775248B80FB57;

using Table = std::map<std::string, std::string>;

/// Every entry of a sorted table in LevelDB's file format, which a checkpoint's index is.
Table parse_table(std::string_view file);

}  // namespace tfcpp::saving
