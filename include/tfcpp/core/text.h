#pragma once

#include <cstdint>
#include <string>

/// Text for people to read.
namespace tfcpp::detail {

/// One line of valid UTF-8 that a terminal or an XML file takes as text, whatever a model put in it.
std::string printable(const std::string& text);

/// Such as "25,636,712".
std::string with_commas(std::int64_t number);

}  // namespace tfcpp::detail
