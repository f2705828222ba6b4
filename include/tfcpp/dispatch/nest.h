#pragma once

#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "tfcpp/core/tensor.h"

/// Structures of tensors: tuples, pairs, optionals, vectors, maps and tensor arrays, nested in any way.
namespace tfcpp::nest {

template <class T>
concept TupleLike = requires { sizeof(std::tuple_size<T>); };

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

/// Calls `visit` on each leaf of `value`, and before that on the length of each part whose length can vary.
template <class T, class Visit>
void for_each_leaf(T& value, Visit& visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr (TupleLike<Plain>) {
    std::apply([&](auto&... items) { (for_each_leaf(items, visit), ...); }, value);
  } else if constexpr (requires { value.flow(); }) {
    visit(value.flow());
  } else if constexpr (Optional<Plain>) {
    const bool present = value.has_value();
    visit(present);
    if (value) for_each_leaf(*value, visit);
  } else if constexpr (std::ranges::sized_range<Plain> && !std::convertible_to<Plain, std::string_view> &&
                       !std::same_as<Plain, Shape>) {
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

}  // namespace tfcpp::nest
