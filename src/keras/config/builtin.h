#pragma once

#include <boost/pfr/core.hpp>
#include <boost/pfr/core_name.hpp>
#include <tuple>

#include "keras/config/classes.h"
#include "keras/config/convert.h"
#include "tfcpp/core/file.h"
#include "tfcpp/keras/layer.h"

/// A built-in class's `get_config` and `from_config`, from the fields of its options struct.
namespace tfcpp::keras {

template <class Options>
inline constexpr auto kFieldNames = boost::pfr::names_as_array<Options>();

template <class T>
void write_field(Config& config, std::string_view name, const T& value) {
  config.set(name, detail::explaining("option", name, [&] { return to_config(value); }));
}

/// Takes the entry out of `config`. Null leaves a field at its default, unless the field can be unset.
template <class T>
void read_field(Config& config, std::string_view name, T& field) {
  constexpr bool can_be_unset = requires { field.has_value(); } || std::same_as<T, Axes>;
  if (!config.contains(name)) return;
  const Config value = config.take(name);
  if (can_be_unset || !value.is_null())
    field = detail::explaining("option", name, [&] { return from_config<T>(value); });
}

template <class Options>
void write_options(Config& config, const Options& options) {
  boost::pfr::for_each_field(
      options, [&](const auto& field, std::size_t i) { write_field(config, kFieldNames<Options>[i], field); });
}

/// Takes the entries of its fields out of `config`.
template <class Options>
Options take_options(Config& config) {
  Options options;
  boost::pfr::for_each_field(options,
                             [&](auto& field, std::size_t i) { read_field(config, kFieldNames<Options>[i], field); });
  return options;
}

/// What a constructor passes to its base: `arguments(options, "units", units)`. Either part may be absent.
inline Arguments arguments() {
  return [] { return Config::dict(); };
}
template <class T, class... Rest>
Arguments arguments(const char* name, T value, const Rest&... rest) {  // NOLINT(*-value-param): it is moved.
  return [name, value = std::move(value), others = arguments(rest...)] {
    Config config = others();
    write_field(config, name, value);
    return config;
  };
}
template <class Options, class... Rest>
  requires std::is_class_v<Options>
Arguments arguments(Options options, const Rest&... rest) {
  return [options = std::move(options), others = arguments(rest...)] {
    Config config = others();
    write_options(config, options);
    return config;
  };
}

/// The same for a layer.
template <class Options, class... Rest>
LayerSetup layer_setup(const Options& options, const Rest&... rest) {
  LayerSetup setup({options.trainable, options.dtype, options.name}, arguments(options, rest...), {});
  if constexpr (requires { options.activity_regularizer; }) setup.activity_regularizer = options.activity_regularizer;
  return setup;
}

/// A positional argument's name, and its value if a config has none.
struct Defaulted {
  Defaulted(const char* key, Config value = {}) : name(key), fallback(std::move(value)) {}

  const char* name;
  Config fallback;
};

template <class T>
T take_argument(Config& config, const Defaulted& argument) {
  const Config value = config.take(argument.name);
  return detail::explaining("argument", argument.name,
                            [&] { return from_config<T>(value.is_null() ? argument.fallback : value); });
}

template <class T, class... Parameters, std::size_t N>
Handle<T> call_factory(Handle<T> (*factory)(Parameters...), const std::array<Defaulted, N>& names, Config config) {
  static_assert(sizeof...(Parameters) - N <= 1, "Name each parameter before the options");
  const auto take = [&]<class P, std::size_t I>() {
    if constexpr (I < N) {
      return take_argument<P>(config, names[I]);
    } else {
      return take_options<P>(config);
    }
  };
  const auto values = [&]<std::size_t... I>(std::index_sequence<I...>) {
    return std::tuple<std::remove_cvref_t<Parameters>...>{
        take.template operator()<std::remove_cvref_t<Parameters>, I>()...};
  }(std::index_sequence_for<Parameters...>());
  require_no_other_options(config);
  return std::apply(factory, values);
}

/// The entry of a class that `make` builds from its config.
template <class T, class Make>
ClassEntry class_entry(Make make) {
  return {T::module, short_name(typeid(T)), &typeid(T),
          [make = std::move(make)](const Config& config) -> std::shared_ptr<Configurable> {
            return make(config).shared();
          }};
}

/// The entry of the class that `factory` makes. `names` are those of its parameters before the options.
template <auto factory, class... Names>
ClassEntry builtin(const Names&... names) {
  const auto make = [all = std::array<Defaulted, sizeof...(Names)>{Defaulted(names)...}](const Config& config) {
    return call_factory(factory, all, config);
  };
  return class_entry<std::remove_reference_t<decltype(*make(Config()))>>(make);
}

}  // namespace tfcpp::keras
