#pragma once

#include <optional>
#include <vector>

#include "keras/support/naming.h"
#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"
#include "tfcpp/keras/configurable.h"
#include "tfcpp/keras/settings.h"

/// How each type of option is written in a config.
namespace tfcpp::keras {

/// A type has `get_config` and `from_config` itself, or a specialisation of this.
template <class T>
struct Converter {
  static Config write(const T& value) { return value.get_config(); }
  static T read(const Config& config) { return T::from_config(config); }
};

/// The list that Python wrote as a tuple or an array, or else `config` itself.
const Config& untagged(const Config& config);

template <class T>
Config to_config(const T& value) {
  return Converter<T>::write(value);
}
template <class T>
T from_config(const Config& config) {
  return Converter<T>::read(config);
}

template <class T>
  requires std::is_arithmetic_v<T> || std::same_as<T, std::string> || std::same_as<T, Config>
struct Converter<T> {
  static Config write(const T& value) { return value; }
  static T read(const Config& config) {
    if constexpr (std::same_as<T, bool>) {
      return untagged(config).as_bool();
    } else if constexpr (std::integral<T>) {
      const std::int64_t value = untagged(config).as_int();
      if (!std::in_range<T>(value)) throw InvalidArgumentError("expected a smaller integer, got ", value);
      return static_cast<T>(value);
    } else if constexpr (std::floating_point<T>) {
      return static_cast<T>(untagged(config).as_double());
    } else if constexpr (std::same_as<T, std::string>) {
      return config.as_string();
    } else {
      return config;
    }
  }
};

template <class T>
struct Converter<std::optional<T>> {
  static Config write(const std::optional<T>& value) { return value ? to_config(*value) : Config(); }
  static std::optional<T> read(const Config& config) {
    return config.is_null() ? std::nullopt : std::optional<T>(from_config<T>(config));
  }
};

/// One value is read as a list of one.
template <class T>
struct Converter<std::vector<T>> {
  static Config write(const std::vector<T>& values) {
    Config list = Config::list();
    for (const auto& value : values) list.append(to_config<T>(value));
    return list;
  }
  static std::vector<T> read(const Config& config) {
    if (!untagged(config).is_list()) return {from_config<T>(config)};
    std::vector<T> values;
    for (const Config& item : untagged(config).items()) values.push_back(from_config<T>(item));
    return values;
  }
};

template <class Set>
struct Converter<Choice<Set>> {
  static Config write(const Choice<Set>& value) { return to_lower(value.name()); }
  static Choice<Set> read(const Config& config) { return config.as_string(); }
};

template <class T>
struct Converter<Handle<T>> {
  static Config write(const Handle<T>& object) { return serialize(*object); }
  static Handle<T> read(const Config& config) { return deserialize<T>(config); }
};

template <class T>
struct Converter<Identifier<T>> {
  static Config write(const Identifier<T>& value) {
    return value.name().empty() ? serialize(*value.resolve()) : Config(value.name());
  }
  static Identifier<T> read(const Config& config) {
    if (config.is_text()) return config.as_string();
    return deserialize<T>(config);
  }
};

/// Null for no axes or sizes, and a plain number for one. In a shape, null is -1. A tensor is a number, nested lists
/// of them, or what Python writes for an array.
template <class T>
  requires std::same_as<T, Axes> || std::same_as<T, Extents> || std::same_as<T, Shape> || std::same_as<T, DType> ||
           std::same_as<T, DTypePolicy> || std::same_as<T, Tensor>
struct Converter<T> {
  static Config write(const T& value);
  static T read(const Config& config);
};
// clang-format off
template <> Config Converter<Axes>::write(const Axes& value);
template <> Axes Converter<Axes>::read(const Config& config);
template <> Config Converter<Extents>::write(const Extents& value);
template <> Extents Converter<Extents>::read(const Config& config);
template <> Config Converter<Shape>::write(const Shape& value);
template <> Shape Converter<Shape>::read(const Config& config);
template <> Config Converter<DType>::write(const DType& value);
template <> DType Converter<DType>::read(const Config& config);
template <> Config Converter<DTypePolicy>::write(const DTypePolicy& value);
template <> DTypePolicy Converter<DTypePolicy>::read(const Config& config);
template <> Config Converter<Tensor>::write(const Tensor& value);
template <> Tensor Converter<Tensor>::read(const Config& config);
// clang-format on

/// A number, a list or a tensor, of which a literal keeps its precision.
template <>
struct Converter<Operand> {
  static Config write(const Operand& value) { return to_config(value.to_tensor(float64)); }
  static Operand read(const Config& config) { return from_config<Tensor>(config); }
};

}  // namespace tfcpp::keras
