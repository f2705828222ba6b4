#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>

#include "tfcpp/keras/config.h"
#include "tfcpp/keras/handle.h"

namespace tfcpp::keras {

/// What an object was constructed with, as a dict. It is read only on saving, which is when a C++ function is an error.
using Arguments = std::function<Config()>;

/// An object that a model file describes by its class and arguments. Each kind, such as `Layer` or `Loss`, names its
/// Python module in a static `module`.
class Configurable {
 public:
  virtual ~Configurable();

  /// The C++ class, without namespaces.
  virtual std::string class_name() const;
  /// A class of your own adds its arguments to the dict that its base returns.
  virtual Config get_config() const;

 protected:
  explicit Configurable(Arguments arguments = {});

 private:
  Arguments arguments_;
};

/// Python's `serialize_keras_object`: the class and its config.
Config serialize(const Configurable& object);

namespace detail {
using MakeObject = std::function<std::shared_ptr<Configurable>(const Config&)>;
std::shared_ptr<Configurable> deserialize(std::string_view module, const Config& saved);
void register_class(std::string_view module, const std::string& name, const std::type_info& type, MakeObject make);
}  // namespace detail

/// Makes an object of kind `T` from the result of `serialize`, or from a name such as "adam".
template <class T>
Handle<T> deserialize(const Config& saved) {
  auto object = std::dynamic_pointer_cast<T>(detail::deserialize(T::module, saved));
  if (!object) throw InvalidArgumentError("Expected an object of another class, got ", saved);
  return Handle<T>(std::move(object));
}

/// Lets files name a class of your own. `name` is Python's: "package>Class" if it is registered there, or else the
/// class's. It is made by its `static Handle<T> from_config(const Config&)`, or without that, with no arguments.
template <class T>
void register_class(const std::string& name) {
  detail::register_class(T::module, name, typeid(T), []([[maybe_unused]] const Config& config) {
    if constexpr (requires { Handle<T>(T::from_config(config)); }) {
      return Handle<T>(T::from_config(config)).shared();
    } else {
      return std::make_shared<T>();
    }
  });
}

}  // namespace tfcpp::keras
