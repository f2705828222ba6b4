#pragma once

#include <map>
#include <ranges>
#include <string>
#include <string_view>

#include "tfcpp/keras/handle.h"

namespace tfcpp::keras {

/// Keras's spelling of a class in names and files: "MaxPooling2D" is "max_pooling2d".
std::string to_snake_case(std::string_view class_name);
std::string to_lower(std::string text);
/// Only the letters and digits, in lower case, so that "HeNormal" and "he_normal" are equal.
std::string fold_name(std::string_view name);

/// Tells repeats apart: "dense", "dense_1", "dense_2".
class UniqueNames {
 public:
  std::string next(const std::string& stem);

 private:
  std::map<std::string, int> uses_;
};

/// The next name with this stem in the whole process.
std::string automatic_name(const std::string& stem);
/// The next layer of each class is named as the first was.
void reset_automatic_names();

/// The entry that `name` means in a table of (name, entry) pairs. `what` is the kind of entry, for the error.
template <class Table>
auto look_up(std::string_view what, const Table& table, std::string_view name) {
  for (const auto& [known, entry] : table) {
    if (fold_name(known) == fold_name(name)) return entry;
  }
  throw InvalidArgumentError("Expected ", what, " to be one of ", detail::join(std::views::keys(table)), ", got '",
                             name, "'");
}

}  // namespace tfcpp::keras
