#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/keras/call_options.h"

namespace tfcpp::keras {

namespace detail {
using namespace tfcpp::detail;  // This one would hide it.

template <class Input>
constexpr bool is_keras_input = std::same_as<Input, KerasTensor> || std::same_as<Input, KerasTensors> ||
                                std::same_as<Input, std::vector<KerasTensor>>;
template <class Input>
using OptionsFor = std::conditional_t<is_keras_input<Input>, KerasCallOptions, CallOptions>;
template <class T>
concept NoOptions = !std::same_as<T, CallOptions> && !std::same_as<T, KerasCallOptions>;
}  // namespace detail

/// A shared reference to a Keras object, as a Python name is. It is never null, and is called as the object is.
template <class T>
class Handle {
 public:
  explicit Handle(std::shared_ptr<T> object) : object_(std::move(object)) {
    if (!object_) throw InvalidArgumentError("Handle: expected an object, got null. Make one with keras::make");
  }
  template <class Derived>
    requires std::convertible_to<Derived*, T*>
  Handle(const Handle<Derived>& other) : object_(other.shared()) {}
  // Declared so that a move copies, and leaves its source usable.
  Handle(const Handle&) = default;
  Handle& operator=(const Handle&) = default;
  ~Handle() = default;

  T& operator*() const { return *object_; }
  T* operator->() const { return object_.get(); }
  const std::shared_ptr<T>& shared() const { return object_; }
  friend bool operator==(const Handle&, const Handle&) = default;

  template <detail::NoOptions... Args>
  auto operator()(const Args&... args) const {
    return (*object_)(args...);
  }
  // Braces have no type to forward, so a layer's options and lists are spelt out.
  template <class Input>
  auto operator()(const Input& input, const detail::OptionsFor<Input>& options) const {
    return (*object_)(input, options);
  }
  template <class Input>
  auto operator()(const Input& first, const Input& second, const detail::OptionsFor<Input>& options) const {
    return (*object_)(first, second, options);
  }
  template <class Input>
  auto operator()(std::initializer_list<Input> inputs, const detail::OptionsFor<Input>& options = {}) const {
    return (*object_)(Group<Input>(inputs), options);
  }

 private:
  std::shared_ptr<T> object_;
};

/// Constructs a Keras object, such as a layer of your own class.
template <class T, class... Args>
Handle<T> make(Args&&... args) {
  const Handle<T> object(std::make_shared<T>(std::forward<Args>(args)...));
  // A layer is named after its class, which is unknown until it is constructed.
  if constexpr (requires { object->name(); }) object->name();
  return object;
}

/// An option that takes an object or Python's string for one. A string makes a new object wherever it is used.
template <class T>
class Identifier {
 public:
  Identifier(const char* name) : name_(name) {}
  Identifier(std::string name) : name_(std::move(name)) {}
  template <std::derived_from<T> Derived>
  Identifier(const Handle<Derived>& object) : object_(object) {}

  Handle<T> resolve() const { return object_ ? *object_ : T::get(name_); }
  /// Empty if it is an object.
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::optional<Handle<T>> object_;
};

}  // namespace tfcpp::keras
