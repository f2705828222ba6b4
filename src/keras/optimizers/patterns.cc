// The regular expressions that choose variables.
#include <algorithm>
#include <regex>

#include "keras/optimizers/support.h"

namespace tfcpp::keras {
namespace {

std::regex compiled(const std::string& pattern) {
  try {
    return std::regex(pattern);
  } catch (const std::regex_error& error) {
    throw InvalidArgumentError("Expected a regular expression in ECMAScript's syntax, got '", pattern,
                               "': ", error.what());
  }
}

}  // namespace

TextTest contains_any(const std::vector<std::string>& patterns) {
  std::vector<std::regex> expressions;
  std::ranges::transform(patterns, std::back_inserter(expressions), compiled);
  return [expressions = std::move(expressions)](const std::string& text) {
    return std::ranges::any_of(expressions, [&](const std::regex& one) { return std::regex_search(text, one); });
  };
}

TextTest matches_whole(const std::string& pattern) {
  return [expression = compiled(pattern)](const std::string& text) { return std::regex_match(text, expression); };
}

}  // namespace tfcpp::keras
