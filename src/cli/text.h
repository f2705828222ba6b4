#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "tfcpp/core/text.h"

namespace tfcpp::cli {

using detail::printable;
using detail::with_commas;
using Json = nlohmann::ordered_json;

/// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value);

/// Prints rows in aligned columns.
void print_table(const std::vector<std::vector<std::string>>& rows, const std::string& indent = "");

}  // namespace tfcpp::cli
