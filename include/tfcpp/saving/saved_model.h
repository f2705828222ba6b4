#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/dispatch/nest.h"
#include "tfcpp/saving/trackable.h"

namespace tfcpp::saved_model {

/// A trace with names for its inputs and outputs.
struct NamedFunction {
  ConcreteFunction function;
  /// Python identifiers. Unset, they are "args_0", "args_1" and so on.
  std::vector<std::string> inputs{};
  /// Unset, a signature's are "output_0", "output_1" and so on, and a function returns a tensor or a tuple.
  std::vector<std::string> outputs{};
  /// How Python passes a function its inputs. A signature always takes them by name.
  enum class Arguments : std::uint8_t { separate, one_list, one_dict } arguments = Arguments::separate;
};

struct Input {
  std::string name;
  TensorSpec spec;
};

/// Traces a callable that takes one tensor for each of `inputs`: a lambda, a `tf::function` or a Keras model.
/// If it returns a map, the keys name the outputs. `signature(f, {{"x", {{-1, 3}, tf::float32}}})`.
template <class F, std::size_t N>
NamedFunction signature(F&& callable, const Input (&inputs)[N]) {  // NOLINT(modernize-avoid-c-arrays): deduces N.
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
  std::vector<TensorSpec> specs;
  for (const Input& input : inputs) {
    input_names.push_back(input.name);
    specs.push_back(input.spec);
  }
  const auto body = [&]<std::size_t... I>(const std::vector<Tensor>& arguments, std::index_sequence<I...>) {
    const auto result = callable(arguments[I]...);
    if constexpr (std::convertible_to<decltype(result), Tensor>) {
      return std::vector<Tensor>{result};
    } else {
      if constexpr (requires { result.begin()->first; }) {
        for (const auto& [name, tensor] : result) output_names.emplace_back(name);
      }
      return nest::flatten(result);
    }
  };
  ConcreteFunction traced([&](const auto& arguments) { return body(arguments, std::make_index_sequence<N>()); }, specs);
  return {std::move(traced), std::move(input_names), std::move(output_names)};
}

struct SaveOptions {
  /// By key, such as "serving_default".
  std::map<std::string, NamedFunction> signatures{};
  /// Methods of the object that Python loads. "__call__" makes it callable.
  std::map<std::string, NamedFunction> functions{};
};

/// Writes a SavedModel of a module, a Keras model or a `Checkpoint`, with every variable that its functions use.
/// If it throws, a model that was in `export_dir` is still whole.
void save(const Tracked& object, const std::string& export_dir, const SaveOptions& options = {});

}  // namespace tfcpp::saved_model
