#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "tfcpp/dispatch/nest.h"

namespace tfcpp {

class RaggedTensor;
class SparseTensor;
class Variable;

namespace data {

class Dataset;

/// What each element of a dataset is: a `TensorSpec`, braces of specs for a tuple, or a map of them.
struct ElementSpec {
  enum class Kind : std::uint8_t { tensor, sparse, ragged, dataset, tuple, map };

  ElementSpec(const TensorSpec& spec) : shape(spec.shape), dtype(spec.dtype) {}
  ElementSpec(std::initializer_list<ElementSpec> tuple);
  template <class Spec>
  ElementSpec(const std::map<std::string, Spec>& map) : ElementSpec(Kind::map) {
    for (const auto& [key, spec] : map) add(spec, key);
  }
  explicit ElementSpec(Kind of);

  /// A part of a tuple, or of a map.
  const ElementSpec& operator[](std::size_t position) const;
  const ElementSpec& operator[](const std::string& key) const;
  /// Appends a part. A map's keys must come in order.
  void add(ElementSpec item, const std::string& key = {});
  bool operator==(const ElementSpec&) const;

  Kind kind = Kind::tensor;
  /// Of a tensor, dense, sparse or ragged.
  Shape shape{};
  DType dtype = invalid;
  int ragged_rank = 0;
  /// The parts of a tuple or a map, or the one element spec of a nested dataset.
  std::vector<ElementSpec> items{};
  std::vector<std::string> keys{};
};

/// Prints as Python does.
std::ostream& operator<<(std::ostream& out, const ElementSpec& spec);

}  // namespace data

namespace detail {

/// An element without its C++ type. Each leaf is one component, which is a variant unless the leaf is dense.
struct FlatElement {
  data::ElementSpec spec;
  std::vector<Tensor> components;
};
using ElementFunction = std::function<FlatElement(const FlatElement&)>;

// Each of these appends a leaf's component, and returns its spec.
data::ElementSpec encode_leaf(const Tensor& tensor, std::vector<Tensor>& components);
data::ElementSpec encode_leaf(const SparseTensor& sparse, std::vector<Tensor>& components);
data::ElementSpec encode_leaf(const RaggedTensor& ragged, std::vector<Tensor>& components);
data::ElementSpec encode_leaf(const data::Dataset& dataset, std::vector<Tensor>& components);
void decode_leaf(const data::ElementSpec& spec, const Tensor& component, Tensor& tensor);
void decode_leaf(const data::ElementSpec& spec, const Tensor& component, SparseTensor& sparse);
void decode_leaf(const data::ElementSpec& spec, const Tensor& component, RaggedTensor& ragged);
/// Throws unless a C++ type of this kind, with `size` parts if that is fixed, can hold such an element.
void expect_kind(const data::ElementSpec& spec, data::ElementSpec::Kind kind, std::size_t size = SIZE_MAX);

template <class T>
data::ElementSpec encode(const T& value, std::vector<Tensor>& components) {
  using Kind = data::ElementSpec::Kind;
  if constexpr (requires { encode_leaf(value, components); }) {
    return encode_leaf(value, components);
  } else if constexpr (requires { value.components(); }) {
    return encode(value.components(), components);
  } else if constexpr (requires { typename T::mapped_type; }) {
    data::ElementSpec spec(Kind::map);
    for (const auto& [key, item] : value) spec.add(encode(item, components), key);
    return spec;
  } else if constexpr (nest::TupleLike<T>) {
    data::ElementSpec spec(Kind::tuple);
    std::apply([&](const auto&... items) { (spec.add(encode(items, components)), ...); }, value);
    return spec;
  } else {
    static_assert(std::ranges::range<T>, "An element is tensors or datasets: alone, or in tuples, vectors and maps");
    data::ElementSpec spec(Kind::tuple);
    for (const auto& item : value) spec.add(encode(item, components));
    return spec;
  }
}

template <class T>
T decode(const data::ElementSpec& spec, const Tensor*& next) {
  using Kind = data::ElementSpec::Kind;
  if constexpr (requires(T leaf) { decode_leaf(spec, *next, leaf); }) {
    T leaf;
    decode_leaf(spec, *next++, leaf);
    return leaf;
  } else if constexpr (std::is_base_of_v<data::Dataset, T>) {
    expect_kind(spec, Kind::dataset);
    return T(*next++, spec.items[0]);
  } else if constexpr (requires(T value) { value.components(); }) {
    T value;
    [&]<class... Parts>(std::tuple<Parts&...> parts) {
      parts = decode<std::tuple<Parts...>>(spec, next);
    }(value.components());
    return value;
  } else if constexpr (requires { typename T::mapped_type; }) {
    expect_kind(spec, Kind::map);
    T map;
    for (std::size_t i = 0; i < spec.items.size(); ++i)
      map.emplace(spec.keys[i], decode<typename T::mapped_type>(spec.items[i], next));
    return map;
  } else if constexpr (nest::TupleLike<T>) {
    expect_kind(spec, Kind::tuple, std::tuple_size_v<T>);
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return T{decode<std::tuple_element_t<I, T>>(spec.items[I], next)...};
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  } else {
    expect_kind(spec, Kind::tuple);
    T list;
    list.reserve(spec.items.size());
    for (const data::ElementSpec& item : spec.items) list.push_back(decode<typename T::value_type>(item, next));
    return list;
  }
}

template <class T>
FlatElement to_flat(const T& value) {
  std::vector<Tensor> components;
  data::ElementSpec spec = encode(value, components);
  return {std::move(spec), std::move(components)};
}

template <class T>
T from_flat(const data::ElementSpec& spec, const std::vector<Tensor>& components) {
  const Tensor* next = components.data();
  return decode<T>(spec, next);
}

/// The element `T` with `Change<Leaf>` in place of each leaf.
template <template <class> class Change, class T>
struct WithLeaves {
  using type = Change<T>;
};
template <template <class> class Change, template <class...> class Tuple, class... Ts>
  requires nest::TupleLike<Tuple<Ts...>>
struct WithLeaves<Change, Tuple<Ts...>> {
  using type = Tuple<typename WithLeaves<Change, Ts>::type...>;
};
template <template <class> class Change, class T, std::size_t N>
struct WithLeaves<Change, std::array<T, N>> {
  using type = std::array<typename WithLeaves<Change, T>::type, N>;
};
template <template <class> class Change, class T>
struct WithLeaves<Change, std::vector<T>> {
  using type = std::vector<typename WithLeaves<Change, T>::type>;
};
template <template <class> class Change, class T>
struct WithLeaves<Change, std::map<std::string, T>> {
  using type = std::map<std::string, typename WithLeaves<Change, T>::type>;
};

template <class Leaf>
using AsRagged = std::conditional_t<std::same_as<Leaf, Tensor>, RaggedTensor, Leaf>;

template <class F, class T>
constexpr bool takes_parts() {
  if constexpr (nest::TupleLike<T>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return std::is_invocable_v<F&, const std::tuple_element_t<I, T>&...>;
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  }
  return false;
}

/// As in Python, a tuple's parts are separate arguments. A function that takes one argument gets it whole.
template <class F, class T>
auto call_on_element(F& function, const T& element) {
  if constexpr (takes_parts<F, T>())
    return std::apply(function, element);
  else
    return function(element);
}

template <class F, class T>
using ElementResult = decltype(call_on_element(std::declval<F&>(), std::declval<const T&>()));

/// `function` on flat elements, for as long as it lives.
template <class T, class F>
ElementFunction on_flat(F& function) {
  return [&function](const FlatElement& element) {
    return to_flat(call_on_element(function, from_flat<T>(element.spec, element.components)));
  };
}

}  // namespace detail
}  // namespace tfcpp
