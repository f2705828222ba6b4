#pragma once

#include <string>
#include <type_traits>

#include "tfcpp/core/attr.h"

namespace tfcpp {

/// Appends bytes that tell `value` from any other of its type.
template <class T>
  requires std::is_scalar_v<T>
void append_key(std::string& key, T value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);  // NOLINT(bugprone-sizeof-expression)
}
void append_key(std::string& key, const std::string& text);
void append_key(std::string& key, const Shape& shape);
void append_key(std::string& key, const TensorSpec& spec);
/// A tensor among the attributes counts by its shape and dtype alone.
void append_key(std::string& key, const Attrs& attrs);

}  // namespace tfcpp
