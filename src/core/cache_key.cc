#include "core/cache_key.h"

namespace tfcpp {
namespace {

void append_attr(std::string& /*key*/, std::monostate /*value*/) {}
void append_attr(std::string& key, const Tensor& value) { append_key(key, value.spec()); }
void append_attr(std::string& key, const FunctionRef& value) { append_key(key, value.name); }

template <class T>
void append_attr(std::string& key, const T& value) {
  append_key(key, value);
}

template <class T>
void append_attr(std::string& key, const std::vector<T>& items) {
  append_key(key, items.size());
  for (const T& item : items) append_attr(key, item);
}

}  // namespace

void append_key(std::string& key, const std::string& text) {
  append_key(key, text.size());
  key += text;
}

void append_key(std::string& key, const Shape& shape) {
  append_key(key, static_cast<std::uint8_t>(shape.rank()));
  key.append(reinterpret_cast<const char*>(shape.begin()), shape.dims().size() * sizeof(std::int64_t));
}

void append_key(std::string& key, const TensorSpec& spec) {
  append_key(key, spec.dtype);
  append_key(key, spec.shape);
}

void append_key(std::string& key, const Attrs& attrs) {
  for (const auto& [name, value] : attrs) {
    append_key(key, name);
    std::visit([&](const auto& held) { append_attr(key, held); }, value.variant());
  }
}

}  // namespace tfcpp
