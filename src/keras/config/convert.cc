#include "keras/config/convert.h"

#include <algorithm>

#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

using Integers = std::vector<std::int64_t>;

Config one_or_list(const Integers& values) {
  if (values.empty()) return {};
  return values.size() == 1 ? Config(values[0]) : Config(values);
}

bool is_array(const Config& config) {
  return config["class_name"] == "__numpy__" || config["class_name"] == "__tensor__";
}

/// The elements from `next` on, nested as the axes of `shape` from `axis` on.
Config nested(const std::vector<Config>& elements, const Shape& shape, int axis, std::size_t& next) {
  if (axis == shape.rank()) return elements[next++];
  Config list = Config::list();
  for (std::int64_t i = 0; i < shape[axis]; ++i) list.append(nested(elements, shape, axis + 1, next));
  return list;
}

void flatten(const Config& lists, std::span<const std::int64_t> dims, std::vector<const Config*>& elements) {
  const Config& part = untagged(lists);
  if (part.is_list() == dims.empty() || (part.is_list() && std::ssize(part.items()) != dims[0]))
    throw InvalidArgumentError("expected lists of equal lengths, got ", part);
  if (dims.empty()) {
    elements.push_back(&part);
    return;
  }
  for (const Config& item : part.items()) flatten(item, dims.subspan(1), elements);
}

template <class T>
Tensor tensor_of(const std::vector<const Config*>& elements, const Shape& shape) {
  Tensor tensor = Tensor::uninitialized(dtype_of<T>, shape);
  std::ranges::transform(elements, tensor.mutable_values<T>().begin(),
                         [](const Config* e) { return from_config<T>(*e); });
  return tensor;
}

template <class T>
std::vector<Config> elements_of(const Tensor& tensor) {
  const Tensor wide = cast(tensor, dtype_of<T>);
  return {wide.values<T>().begin(), wide.values<T>().end()};
}

}  // namespace

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): the result is a part of the argument.
const Config& untagged(const Config& config) {
  if (!config.is_dict()) return config;
  if (is_array(config)) return config.at("config").at("value");
  if (config["class_name"] != "__tuple__") return config;
  if (config["config"].is_list()) return config["config"];
  return config.contains("items") ? config["items"] : config.at("config").at("value");
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

template <>
Config Converter<Axes>::write(const Axes& value) {
  return value.given() && value.list().empty() ? Config::list() : one_or_list(value.list());
}
template <>
Axes Converter<Axes>::read(const Config& config) {
  return config.is_null() ? Axes() : Axes(from_config<Integers>(config));
}

template <>
Config Converter<Extents>::write(const Extents& value) {
  return one_or_list(value.list());
}
template <>
Extents Converter<Extents>::read(const Config& config) {
  return config.is_null() ? Integers() : from_config<Integers>(config);
}

template <>
Config Converter<Shape>::write(const Shape& value) {
  if (!value.has_rank()) return {};
  Config list = Config::list();
  for (const std::int64_t size : value) list.append(size < 0 ? Config() : Config(size));
  return list;
}
template <>
Shape Converter<Shape>::read(const Config& config) {
  if (config.is_null()) return Shape::unknown();
  Integers dims;
  for (const auto& size : from_config<std::vector<std::optional<std::int64_t>>>(config))
    dims.push_back(size.value_or(-1));
  return dims;
}

template <>
Config Converter<DType>::write(const DType& value) {
  return value == invalid ? Config() : Config(std::string(dtype_name(value)));
}
template <>
DType Converter<DType>::read(const Config& config) {
  return config.is_null() ? invalid : from_config<DTypePolicy>(config).compute_dtype();
}

template <>
Config Converter<DTypePolicy>::write(const DTypePolicy& value) {
  return value.name();
}
template <>
DTypePolicy Converter<DTypePolicy>::read(const Config& config) {
  if (config.is_null()) return {};
  if (config["config"].contains("mode"))
    throw UnimplementedError("it is quantized to ", config["config"]["mode"], ". Save it before `quantize`");
  return (config.is_dict() ? config.at("config").at("name") : config).as_string();
}

template <>
Config Converter<Tensor>::write(const Tensor& value) {
  if (!value.defined()) return {};
  const Scope eager = init_scope();
  const DType dtype = value.dtype();
  const std::vector<Config> elements = dtype == string           ? elements_of<std::string>(value)
                                       : dtype == dtype_of<bool> ? elements_of<bool>(value)
                                       : is_integer(dtype)       ? elements_of<std::int64_t>(value)
                                                                 : elements_of<double>(value);
  std::size_t next = 0;
  return nested(elements, value.shape(), 0, next);
}
template <>
Tensor Converter<Tensor>::read(const Config& config) {
  if (config.is_null()) return {};
  Integers dims;
  for (const Config* part = &untagged(config); part->is_list(); part = &untagged(part->at(0))) {
    dims.push_back(std::ssize(part->items()));
    if (dims.back() == 0) break;
  }
  std::vector<const Config*> elements;
  flatten(config, dims, elements);
  const auto all = [&](Config::Kind kind) {
    return !elements.empty() && std::ranges::all_of(elements, [&](const Config* e) { return e->kind() == kind; });
  };
  if (all(Config::Kind::text)) return tensor_of<std::string>(elements, dims);
  const Tensor wide = all(Config::Kind::boolean)   ? tensor_of<bool>(elements, dims)
                      : all(Config::Kind::integer) ? tensor_of<std::int64_t>(elements, dims)
                                                   : tensor_of<double>(elements, dims);
  const Scope eager = init_scope();
  return is_array(config) ? cast(wide, from_config<DType>(config["config"].at("dtype"))) : wide;
}

}  // namespace tfcpp::keras
