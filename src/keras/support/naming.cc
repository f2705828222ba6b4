#include "keras/support/naming.h"

#include <mutex>

#include "keras/backend/shared_state.h"

namespace tfcpp::keras {
namespace {

// These ignore the locale, as names in files must.
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
char lowered(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

constinit std::mutex names_mutex;
UniqueNames& automatic_names() {
  static auto& names = *new UniqueNames;  // Never destroyed, so that other static objects may make layers at exit.
  return names;
}

}  // namespace

std::string to_snake_case(std::string_view class_name) {
  std::string name;
  for (std::size_t i = 0; i < class_name.size(); ++i) {
    const bool lower_follows = i + 1 < class_name.size() && is_lower(class_name[i + 1]);
    if (i > 0 && is_upper(class_name[i]) && (lower_follows || is_lower(class_name[i - 1]))) name += '_';
    name += lowered(class_name[i]);
  }
  return name;
}

std::string to_lower(std::string text) {
  for (char& c : text) c = lowered(c);
  return text;
}

std::string fold_name(std::string_view name) {
  std::string folded;
  for (const char c : name) {
    if (is_lower(lowered(c)) || is_digit(c)) folded += lowered(c);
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
