#pragma once

#include <map>
#include <string>
#include <string_view>

namespace tfcpp::saving {

using Table = std::map<std::string, std::string>;

/// Every entry of a sorted table in LevelDB's file format, which a checkpoint's index is.
Table parse_table(std::string_view file);

}  // namespace tfcpp::saving
