#pragma once

#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "tfcpp/core/tensor.h"

/// Structures of tensors: tuples, pairs, optionals, vectors, maps, tensor arrays and structs of two to four tensors,
/// nested in any way. A class whose `components()` ties its members is one too, as sparse and ragged tensors are.
namespace tfcpp::nest {

template <class T>
concept TupleLike = requires { sizeof(std::tuple_size<T>); };

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T, class... Fields>
concept StructOf = std::is_aggregate_v<T> && sizeof(T) == (sizeof(Fields) + ...) && requires { T{Fields()...}; };

/// What Python returns as a named tuple.
template <class T>
concept TensorStruct =
    StructOf<T, Tensor, Tensor> || StructOf<T, Tensor, Tensor, Tensor> || StructOf<T, Tensor, Tensor, Tensor, Tensor>;

/// A tuple of references to a `TensorStruct`'s fields.
template <class T>
auto fields_of(T& value) {
  if constexpr (sizeof(T) == 2 * sizeof(Tensor)) {
    auto& [a, b] = value;
    return std::tie(a, b);
  } else if constexpr (sizeof(T) == 3 * sizeof(Tensor)) {
    auto& [a, b, c] = value;
    return std::tie(a, b, c);
  } else {
    auto& [a, b, c, d] = value;
    return std::tie(a, b, c, d);
  }
}

template <class T>
concept List = std::ranges::sized_range<T> && !std::convertible_to<T, std::string_view> && !std::same_as<T, Shape>;

/// Whether `value` is a structure, as opposed to a leaf.
template <class T>
constexpr bool is_nested(const T& /*value*/) {
  return TupleLike<T> || TensorStruct<T> || List<T>;
}

/// Calls `visit` on each leaf of `value`, and before that on the length of each part whose length can vary.
template <class T, class Visit>
void for_each_leaf(T& value, Visit& visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr (TupleLike<Plain>) {
    std::apply([&](auto&... items) { (for_each_leaf(items, visit), ...); }, value);
  } else if constexpr (requires { value.flow(); }) {
    visit(value.flow());
  } else if constexpr (requires { value.components(); }) {
    const auto components = value.components();
    for_each_leaf(components, visit);
  } else if constexpr (Optional<Plain>) {
    const bool present = value.has_value();
    visit(present);
    if (value) for_each_leaf(*value, visit);
  } else if constexpr (TensorStruct<Plain>) {
    std::apply([&](auto&... items) { (visit(items), ...); }, fields_of(value));
  } else if constexpr (List<Plain>) {
    const std::size_t length = std::ranges::size(value);
    visit(length);
    for (auto&& item : value) for_each_leaf(item, visit);
  } else {
    visit(value);
  }
}

/// Calls `visit` on each defined tensor in `value`.
template <class T, class Visit>
void for_each_tensor(T& value, Visit visit) {
  auto on_leaf = [&]<class Leaf>(Leaf& leaf) {
    if constexpr (std::same_as<std::remove_const_t<Leaf>, Tensor>) {
      if (leaf.defined()) visit(leaf);
    }
  };
  for_each_leaf(value, on_leaf);
}

/// The defined tensors in `value`, in order.
template <class T>
std::vector<Tensor> flatten(const T& value) {
  std::vector<Tensor> tensors;
  for_each_tensor(value, [&](const Tensor& tensor) { tensors.push_back(tensor); });
  return tensors;
}

/// `structure` with its tensors replaced, in order, by as many `tensors`.
template <class T>
T pack_sequence_as(T structure, const std::vector<Tensor>& tensors) {
  std::size_t next = 0;
  for_each_tensor(structure, [&](Tensor& tensor) { tensor = tensors.at(next++); });
  return structure;
}

/// `structure` with each tensor replaced by `func` of it, and of the tensors at the same place in `others`.
template <class Func, class T, std::same_as<T>... Others>
T map_structure(Func func, T structure, const Others&... others) {
  const auto apply = [&, count = flatten(structure).size()](const auto&... lists) {
    if (((lists.size() != count) || ...))
      throw InvalidArgumentError("map_structure: expected every structure to have the first's ", count, " tensors");
    std::size_t next = 0;
    for_each_tensor(structure, [&](Tensor& tensor) {
      tensor = func(tensor, lists[next]...);
      ++next;
    });
  };
  apply(flatten(others)...);
  return structure;
}

}  // namespace tfcpp::nest
