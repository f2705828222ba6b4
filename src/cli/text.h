#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace tfcpp::cli {

using Json = nlohmann::ordered_json;

/// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value);

/// One line of valid UTF-8 that a terminal or an XML file takes as text, whatever a model put in it.
std::string printable(const std::string& text);

/// Such as "25,636,712".
std::string with_commas(std::int64_t number);

/// Prints rows in aligned columns.
void print_table(const std::vector<std::vector<std::string>>& rows, const std::string& indent = "");

}  // namespace tfcpp::cli
