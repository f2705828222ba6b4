// Config as the JSON that Python reads and writes.
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "tfcpp/core/error.h"
#include "tfcpp/keras/config.h"

namespace tfcpp::keras {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kDeepest = 200;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Python's words for what is not finite are no JSON. Each goes through the parser as a number that is spelt its own
/// way.
struct Word {
  std::string_view python;
  std::string_view stand_in;
  double value;
};
constexpr std::array kWords{Word{"NaN", "0.0E-001", std::numeric_limits<double>::quiet_NaN()},
                            Word{"Infinity", "0.0E-002", kInfinity}, Word{"-Infinity", "0.0E-003", -kInfinity}};

std::string with_stand_ins(std::string_view json) {
  std::string plain;
  bool quoted = false;
  while (!json.empty()) {
    const auto starts = [&](const Word& word) { return json.starts_with(word.python); };
    if (const auto* word = quoted ? kWords.end() : std::ranges::find_if(kWords, starts); word != kWords.end()) {
      plain += word->stand_in;
      json.remove_prefix(word->python.size());
      continue;
    }
    if (json[0] == '"') quoted = !quoted;
    const std::string_view next = json.substr(0, json[0] == '\\' ? 2 : 1);
    plain += next;
    json.remove_prefix(next.size());
  }
  return plain;
}

void write_scalar(const Json& value, std::string& out) {
  try {
    out += value.dump(-1, ' ', true);
  } catch (const Json::exception& error) {
    throw InvalidArgumentError("expected text in UTF-8: ", error.what());
  }
}

void write_real(double value, std::string& out) {
  for (const Word& word : kWords) {
    if (value != word.value && !(std::isnan(value) && std::isnan(word.value))) continue;
    out += word.python;
    return;
  }
  write_scalar(value, out);
}

void write(const Config& config, std::string& out) {
  switch (config.kind()) {
    case Config::Kind::null:
      write_scalar(nullptr, out);
      return;
    case Config::Kind::boolean:
      write_scalar(config.as_bool(), out);
      return;
    case Config::Kind::integer:
      write_scalar(config.as_int(), out);
      return;
    case Config::Kind::real:
      write_real(config.as_double(), out);
      return;
    case Config::Kind::text:
      write_scalar(config.as_string(), out);
      return;
    case Config::Kind::list:
    case Config::Kind::dict:
      break;
  }
  out += config.is_dict() ? '{' : '[';
  for (std::size_t i = 0; i < config.items().size(); ++i) {
    if (i > 0) out += ", ";
    if (config.is_dict()) {
      write_scalar(config.keys()[i], out);
      out += ": ";
    }
    write(config.items()[i], out);
  }
  out += config.is_dict() ? '}' : ']';
}

}  // namespace

/// Builds a Config from the parser's events.
class JsonReader final : public Json::json_sax_t {
 public:
  Config result() && { return std::move(open_[0].items_.at(0)); }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override {
    return value > INT64_MAX ? add(static_cast<double>(value)) : add(value);
  }
  bool number_float(double value, const std::string& text) override {
    const auto* word = std::ranges::find(kWords, text, &Word::stand_in);
    return add(word == kWords.end() ? value : word->value);
  }
  bool string(std::string& text) override { return add(std::move(text)); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }
  bool key(std::string& name) override {
    open_.back().keys_.push_back(std::move(name));
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open(Config::dict()); }
  bool start_array(std::size_t /*size*/) override { return open(Config::list()); }
  bool end_object() override {
    open_.back() = without_repeats(std::move(open_.back()));
    return close();
  }
  bool end_array() override { return close(); }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& error) override {
    throw InvalidArgumentError("expected JSON: ", error.what());
  }

 private:
  /// As in Python, a repeated key has its first place and its last value. `Config::set` would take quadratic time.
  static Config without_repeats(Config dict) {
    Config merged = Config::dict();
    std::unordered_map<std::string_view, std::size_t> places;
    for (std::size_t i = 0; i < dict.keys_.size(); ++i) {
      const auto [place, is_new] = places.emplace(dict.keys_[i], merged.keys_.size());
      if (is_new) {
        merged.keys_.push_back(dict.keys_[i]);
        merged.items_.emplace_back();
      }
      merged.items_[place->second] = std::move(dict.items_[i]);
    }
    return merged;
  }

  bool add(Config value) {
    open_.back().items_.push_back(std::move(value));
    return true;
  }
  bool open(Config empty) {
    if (open_.size() > kDeepest) throw InvalidArgumentError("expected JSON that nests at most ", kDeepest, " deep");
    open_.push_back(std::move(empty));
    return true;
  }
  bool close() {
    Config whole = std::move(open_.back());
    open_.pop_back();
    return add(std::move(whole));
  }

  std::vector<Config> open_{Config::list()};
};

Config Config::parse(std::string_view json) {
  JsonReader reader;
  Json::sax_parse(with_stand_ins(json), &reader);
  return std::move(reader).result();
}

std::string Config::to_json() const {
  std::string out;
  write(*this, out);
  return out;
}

}  // namespace tfcpp::keras
