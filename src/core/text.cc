#include "tfcpp/core/text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace tfcpp::detail {

std::string printable(const std::string& text) {
  using Json = nlohmann::json;
  std::string line = Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return line;
}

std::string with_commas(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (auto position = std::ssize(digits) - 3; position > 0; position -= 3) digits.insert(position, ",");
  return digits;
}

}  // namespace tfcpp::detail
