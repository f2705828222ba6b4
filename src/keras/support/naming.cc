#include "keras/support/naming.h"

#include <mutex>

#include "absl/strings/ascii.h"

namespace tfcpp::keras {
namespace {

constinit std::mutex names_mutex;
UniqueNames& automatic_names() {
  static auto& names = *new UniqueNames;  // Never destroyed, so that other static objects may make layers at exit.
  return names;
}

}  // namespace

std::string to_snake_case(std::string_view class_name) {
  std::string name;
  for (std::size_t i = 0; i < class_name.size(); ++i) {
    const bool lower_follows = i + 1 < class_name.size() && absl::ascii_islower(class_name[i + 1]);
    if (i > 0 && absl::ascii_isupper(class_name[i]) && (lower_follows || absl::ascii_islower(class_name[i - 1])))
      name += '_';
    name += absl::ascii_tolower(class_name[i]);
  }
  return name;
}

std::string to_lower(std::string text) {
  absl::AsciiStrToLower(&text);
  return text;
}

std::string fold_name(std::string_view name) {
  std::string folded;
  for (const char c : name) {
    if (absl::ascii_isalnum(c)) folded += absl::ascii_tolower(c);
  }
  return folded;
}

std::string UniqueNames::next(const std::string& stem) {
  const int earlier = uses_[stem]++;
  return earlier == 0 ? stem : stem + "_" + std::to_string(earlier);
}

std::string automatic_name(const std::string& stem) {
  const std::scoped_lock lock(names_mutex);
  return automatic_names().next(stem);
}

void reset_automatic_names() {
  const std::scoped_lock lock(names_mutex);
  automatic_names() = {};
}

}  // namespace tfcpp::keras
