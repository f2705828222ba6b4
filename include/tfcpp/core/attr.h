#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "tfcpp/core/tensor.h"

namespace tfcpp {

class FunctionBody;

/// A function as an op's attribute. A `ConcreteFunction` converts to one.
struct FunctionRef {
  std::string name{};
  std::shared_ptr<const FunctionBody> body{};
};

/// The value of an op's attribute.
class AttrValue {
 public:
  template <class... Items>
  using ItemOrList = std::variant<std::monostate, Items..., std::vector<Items>...>;
  using Variant = ItemOrList<bool, std::int64_t, float, std::string, DType, Shape, Tensor, FunctionRef>;

  /// The type in which a `T` is stored.
  template <class T>
  using Stored = std::conditional_t<
      std::integral<T> && !std::same_as<T, bool>, std::int64_t,
      std::conditional_t<
          std::floating_point<T>, float,
          std::conditional_t<std::is_convertible_v<T, std::string_view>, std::string,
                             std::conditional_t<std::is_convertible_v<T, FunctionRef>, FunctionRef, T>>>>;

  AttrValue();
  template <class T, class S = Stored<std::decay_t<const T>>>
    requires std::constructible_from<Variant, std::in_place_type_t<S>>
  AttrValue(const T& item) : value_(std::in_place_type<S>, static_cast<S>(item)) {}
  template <class T>
  AttrValue(const std::vector<T>& items) : value_(std::vector<Stored<T>>(items.begin(), items.end())) {}
  template <class T>
  AttrValue(std::initializer_list<T> items) : value_(std::vector<Stored<T>>(items.begin(), items.end())) {}

  // Out of line, so that users do not compile them for every alternative.
  AttrValue(const AttrValue&);
  AttrValue(AttrValue&&) noexcept;
  AttrValue& operator=(const AttrValue&);
  AttrValue& operator=(AttrValue&&) noexcept;
  ~AttrValue();

  bool empty() const { return value_.index() == 0; }
  template <class T>
  const T* get_if() const {
    return std::get_if<T>(&value_);
  }
  /// The value, which must be a `T`. `name` names the attribute in an error.
  template <class T>
  const T& get(std::string_view name = "") const {
    if (const T* value = get_if<T>()) return *value;
    throw_mismatch(name, Variant(std::in_place_type<T>).index());
  }
  const Variant& variant() const { return value_; }
  /// TensorFlow's name for the alternative numbered `index`, such as "list(int)".
  static std::string type_name(std::size_t index);

 private:
  [[noreturn]] void throw_mismatch(std::string_view name, std::size_t expected) const;

  Variant value_;
};

/// An op's attributes by name: `{{"transpose_a", true}, {"strides", {1, 2, 2, 1}}}`.
class Attrs {
 public:
  struct Entry {
    std::string name;
    AttrValue value;
  };

  Attrs() = default;
  Attrs(std::initializer_list<Entry> entries);

  void set(std::string_view name, AttrValue value);
  const AttrValue* find(std::string_view name) const;
  const AttrValue& at(std::string_view name) const;
  template <class T>
  const T& get(std::string_view name) const {
    return at(name).get<T>(name);
  }
  bool empty() const { return entries_.empty(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  std::vector<Entry> entries_;
};

}  // namespace tfcpp
