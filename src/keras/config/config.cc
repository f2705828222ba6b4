#include "tfcpp/keras/config.h"

#include <algorithm>
#include <cmath>
#include <ostream>

#include "tfcpp/core/error.h"

namespace tfcpp::keras {

Config::Config() = default;
Config::Config(Kind kind) : kind_(kind) {}
Config::Config(double value) : kind_(Kind::real), real_(value) {}
Config::Config(const char* text) : Config(std::string(text)) {}
Config::Config(std::string text) : kind_(Kind::text), text_(std::move(text)) {}
Config::Config(const Config& other) = default;
Config::Config(Config&& other) noexcept = default;
Config::~Config() = default;

// Through a copy, since `other` may be a part of this.
Config& Config::operator=(const Config& other) { return *this = Config(other); }
Config& Config::operator=(Config&& other) noexcept {
  Config taken(std::move(other));
  kind_ = taken.kind_;
  integer_ = taken.integer_;
  real_ = taken.real_;
  text_.swap(taken.text_);
  keys_.swap(taken.keys_);
  items_.swap(taken.items_);
  return *this;
}

Config Config::list(std::initializer_list<Config> items) {
  Config list(Kind::list);
  list.items_ = items;
  return list;
}

Config Config::dict(std::initializer_list<std::pair<std::string, Config>> entries) {
  Config dict(Kind::dict);
  for (const auto& [key, value] : entries) dict.set(key, value);
  return dict;
}

void Config::require(bool holds, const char* expected) const {
  if (!holds) throw InvalidArgumentError("expected ", expected, ", got ", *this);
}

bool Config::as_bool() const {
  require(kind_ == Kind::boolean || kind_ == Kind::integer, "true or false");
  return integer_ != 0;
}

std::int64_t Config::as_int() const {
  if (kind_ == Kind::real && real_ == std::trunc(real_) && std::abs(real_) < 0x1p63)
    return static_cast<std::int64_t>(real_);
  require(kind_ == Kind::integer, "an integer");
  return integer_;
}

double Config::as_double() const {
  require(is_number(), "a number");
  return kind_ == Kind::real ? real_ : static_cast<double>(integer_);
}

const std::string& Config::as_string() const {
  require(is_text(), "a string");
  return text_;
}

const std::vector<Config>& Config::items() const {
  require(is_list() || is_dict(), "a list");
  return items_;
}

std::vector<Config>& Config::items() {
  require(is_list() || is_dict(), "a list");
  return items_;
}

const std::vector<std::string>& Config::keys() const {
  require(is_dict(), "a dict");
  return keys_;
}

const Config& Config::at(std::size_t index) const {
  require(index < items().size(), "a longer list");
  return items_[index];
}

void Config::append(Config item) {
  require(is_list(), "a list");
  items_.push_back(std::move(item));
}

std::size_t Config::find(std::string_view key) const { return std::ranges::find(keys_, key) - keys_.begin(); }

bool Config::contains(std::string_view key) const { return find(key) < keys_.size(); }

const Config& Config::at(std::string_view key) const {
  if (!contains(key)) throw InvalidArgumentError("expected a dict with '", key, "', got ", *this);
  return items_[find(key)];
}

const Config& Config::operator[](std::string_view key) const {
  static const auto& none = *new Config;
  const std::size_t index = find(key);
  return index < keys_.size() ? items_[index] : none;
}

Config& Config::set(std::string_view key, Config value) {
  const std::size_t index = find(key);
  if (index < keys().size()) return items_[index] = std::move(value);
  keys_.emplace_back(key);
  return items_.emplace_back(std::move(value));
}

Config Config::take(std::string_view key) {
  const std::size_t index = find(key);
  if (index == keys().size()) return {};
  Config value = std::move(items_[index]);
  keys_.erase(keys_.begin() + index);
  items_.erase(items_.begin() + index);
  return value;
}

bool operator==(const Config& a, const Config& b) {
  if (a.kind_ != b.kind_) return a.is_number() && b.is_number() && a.as_double() == b.as_double();
  if (!a.is_dict()) return a.integer_ == b.integer_ && a.real_ == b.real_ && a.text_ == b.text_ && a.items_ == b.items_;
  return a.keys_.size() == b.keys_.size() &&
         std::ranges::all_of(a.keys_, [&](const std::string& key) { return b.contains(key) && a[key] == b[key]; });
}

std::ostream& operator<<(std::ostream& out, const Config& config) {
  constexpr std::size_t kLongest = 200;
  const std::string json = config.to_json();
  return out << json.substr(0, kLongest) << (json.size() > kLongest ? "..." : "");
}

}  // namespace tfcpp::keras
