#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tfcpp::keras {

/// A JSON value: what Python's `get_config` returns. A dict keeps the order of its keys.
class Config {
 public:
  enum class Kind : std::uint8_t { null, boolean, integer, real, text, list, dict };

  Config();
  Config(std::nullptr_t) : Config() {}
  template <std::integral T>
  Config(T value) : Config(std::same_as<T, bool> ? Kind::boolean : Kind::integer) {
    integer_ = static_cast<std::int64_t>(value);
  }
  Config(double value);
  Config(const char* text);
  Config(std::string text);
  template <class T>
  Config(const std::vector<T>& items) : Config(Kind::list) {
    for (const auto& item : items) append(static_cast<const T&>(item));
  }
  template <class T>
  Config(const std::optional<T>& value) : Config(value ? Config(*value) : Config()) {}
  Config(const Config& other);
  Config(Config&& other) noexcept;
  Config& operator=(const Config& other);
  Config& operator=(Config&& other) noexcept;
  ~Config();

  static Config list(std::initializer_list<Config> items = {});
  static Config dict(std::initializer_list<std::pair<std::string, Config>> entries = {});
  /// Reads JSON as Python writes it, `NaN` and `Infinity` included. It may nest 200 deep.
  static Config parse(std::string_view json);
  std::string to_json() const;

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_number() const { return kind_ == Kind::integer || kind_ == Kind::real; }
  bool is_text() const { return kind_ == Kind::text; }
  bool is_list() const { return kind_ == Kind::list; }
  bool is_dict() const { return kind_ == Kind::dict; }

  // Each throws if the value is of another kind.
  bool as_bool() const;
  std::int64_t as_int() const;
  double as_double() const;
  const std::string& as_string() const;

  /// A list's items, or a dict's values.
  const std::vector<Config>& items() const;
  std::vector<Config>& items();
  /// A dict's keys, in the order of `items`.
  const std::vector<std::string>& keys() const;
  const Config& at(std::size_t index) const;
  void append(Config item);

  bool contains(std::string_view key) const;
  /// Throws if there is no such key.
  const Config& at(std::string_view key) const;
  /// Null if there is no such key, or this is no dict.
  const Config& operator[](std::string_view key) const;
  /// Adds or replaces an entry, and returns its value.
  Config& set(std::string_view key, Config value);
  /// Removes an entry and returns its value, which is null if there was none.
  Config take(std::string_view key);

  /// Numbers compare by value, and dicts whatever their order.
  friend bool operator==(const Config& a, const Config& b);

 private:
  friend class JsonReader;
  explicit Config(Kind kind);
  void require(bool holds, const char* expected) const;
  std::size_t find(std::string_view key) const;

  Kind kind_ = Kind::null;
  std::int64_t integer_ = 0;
  double real_ = 0;
  std::string text_;
  std::vector<std::string> keys_;
  std::vector<Config> items_;
};

/// Prints its JSON, cut short if it is long.
std::ostream& operator<<(std::ostream& out, const Config& config);

}  // namespace tfcpp::keras
