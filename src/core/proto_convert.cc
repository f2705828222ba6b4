#include "core/proto_convert.h"

#include <cstring>

#include "core/visit_dtype.h"

namespace tfcpp {
namespace {

constexpr int kRefOffset = 100;

/// The field in which a message lists elements of type `T`.
template <class T>
const auto& listed_values(const proto::TensorProto& tensor) {
  if constexpr (std::same_as<T, float>)
    return tensor.float_val();
  else if constexpr (std::same_as<T, double>)
    return tensor.double_val();
  else if constexpr (std::same_as<T, std::string>)
    return tensor.string_val();
  else if constexpr (std::same_as<T, std::complex<float>>)
    return tensor.scomplex_val();
  else if constexpr (std::same_as<T, std::complex<double>>)
    return tensor.dcomplex_val();
  else if constexpr (std::same_as<T, std::int64_t>)
    return tensor.int64_val();
  else if constexpr (std::same_as<T, std::uint64_t>)
    return tensor.uint64_val();
  else if constexpr (std::same_as<T, std::uint32_t>)
    return tensor.uint32_val();
  else if constexpr (std::same_as<T, bool>)
    return tensor.bool_val();
  else if constexpr (ShortFloat<T>)
    return tensor.half_val();
  else
    return tensor.int_val();
}

template <class T>
void read_listed(const proto::TensorProto& tensor, std::span<T> out) {
  const auto& listed = listed_values<T>(tensor);
  const int count = listed.size() / (ComplexElement<T> ? 2 : 1);
  T value{};
  for (std::size_t i = 0; i < out.size(); ++i) {
    // A list that ends early repeats its last value.
    if (std::cmp_less(i, count)) {
      const int at = static_cast<int>(i);
      if constexpr (ComplexElement<T>)
        value = {listed[2 * at], listed[2 * at + 1]};
      else if constexpr (ShortFloat<T>)
        value.bits = static_cast<std::uint16_t>(listed[at]);
      else
        value = static_cast<T>(listed[at]);
    }
    out[i] = value;
  }
}

using List = proto::AttrValue::ListValue;

void put(proto::AttrValue& /*out*/, std::monostate /*value*/) {}
void put(proto::AttrValue& out, bool value) { out.set_b(value); }
void put(proto::AttrValue& out, std::int64_t value) { out.set_i(value); }
void put(proto::AttrValue& out, float value) { out.set_f(value); }
void put(proto::AttrValue& out, const std::string& value) { out.set_s(value); }
void put(proto::AttrValue& out, DType value) { out.set_type(to_proto(value)); }
void put(proto::AttrValue& out, const Shape& value) { *out.mutable_shape() = to_proto(value); }
void put(proto::AttrValue& out, const Tensor& value) { *out.mutable_tensor() = to_proto(value); }
void put(proto::AttrValue& out, const FunctionRef& value) { out.mutable_func()->set_name(value.name); }
void put(List& out, bool value) { out.add_b(value); }
void put(List& out, std::int64_t value) { out.add_i(value); }
void put(List& out, float value) { out.add_f(value); }
void put(List& out, const std::string& value) { out.add_s(value); }
void put(List& out, DType value) { out.add_type(to_proto(value)); }
void put(List& out, const Shape& value) { *out.add_shape() = to_proto(value); }
void put(List& out, const Tensor& value) { *out.add_tensor() = to_proto(value); }
void put(List& out, const FunctionRef& value) { out.add_func()->set_name(value.name); }

template <class T>
void put(proto::AttrValue& out, const std::vector<T>& values) {
  List& list = *out.mutable_list();
  for (const T& value : values) put(list, value);
}

template <class Items, class Convert = std::identity>
AttrValue list_of(const Items& items, Convert convert = {}) {
  std::vector<std::remove_cvref_t<decltype(convert(items[0]))>> list;
  list.reserve(items.size());
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

AttrValue from_list(const List& list) {
  const auto message = [](const auto& item) { return from_proto(item); };
  if (list.b_size() > 0) return list_of(list.b());
  if (list.f_size() > 0) return list_of(list.f());
  if (list.s_size() > 0) return list_of(list.s());
  if (list.type_size() > 0)
    return list_of(list.type(), [](int type) { return from_proto(static_cast<proto::DataType>(type)); });
  if (list.shape_size() > 0) return list_of(list.shape(), message);
  if (list.tensor_size() > 0) return list_of(list.tensor(), message);
  if (list.func_size() > 0)
    return list_of(list.func(), [](const auto& function) { return FunctionRef{function.name()}; });
  return list_of(list.i());
}

}  // namespace

proto::DataType to_proto(DType dtype) { return static_cast<proto::DataType>(dtype); }

proto::TensorShapeProto to_proto(const Shape& shape) {
  proto::TensorShapeProto out;
  out.set_unknown_rank(!shape.has_rank());
  for (const std::int64_t dim : shape) out.add_dim()->set_size(dim);
  return out;
}

proto::TensorProto to_proto(const Tensor& tensor) {
  proto::TensorProto out;
  out.set_dtype(to_proto(tensor.dtype()));
  *out.mutable_tensor_shape() = to_proto(tensor.shape());
  if (tensor.dtype() == string) {
    for (const std::string& text : tensor.values<std::string>()) out.add_string_val(text);
  } else {
    out.set_tensor_content(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
  }
  return out;
}

proto::AttrValue to_proto(const AttrValue& value) {
  proto::AttrValue out;
  std::visit([&](const auto& held) { put(out, held); }, value.variant());
  return out;
}

DType from_proto(proto::DataType dtype) { return static_cast<DType>(dtype % kRefOffset); }

Shape from_proto(const proto::TensorShapeProto& shape) {
  if (shape.unknown_rank()) return Shape::unknown();
  Dims dims;
  for (const auto& dim : shape.dim()) dims.push_back(dim.size());
  return dims;
}

Tensor from_proto(const proto::TensorProto& tensor) {
  const TensorSpec spec{from_proto(tensor.tensor_shape()), from_proto(tensor.dtype())};
  // No message holds more, but one listed value may stand for any number.
  const auto element_size = static_cast<std::int64_t>(is_plain(spec.dtype) ? size_of(spec.dtype) : sizeof(std::string));
  if (spec.shape.num_elements() > INT32_MAX / element_size)
    throw ResourceExhaustedError("A stored tensor is limited to 2 GiB, and this one is ", spec);
  Tensor out = Tensor::uninitialized(spec.dtype, spec.shape);
  const std::string& content = tensor.tensor_content();
  if (content.empty()) {
    visit_dtype(out.dtype(), [&]<class T>(const T&) { read_listed(tensor, out.mutable_values<T>()); });
  } else if (content.size() == out.bytes().size()) {
    std::memcpy(out.mutable_bytes().data(), content.data(), content.size());
  } else {
    throw InvalidArgumentError("A stored tensor of ", out.spec(), " needs ", out.bytes().size(), " bytes, but has ",
                               content.size());
  }
  return out;
}

AttrValue from_proto(const proto::AttrValue& value) {
  switch (value.value_case()) {
    case proto::AttrValue::kB:
      return value.b();
    case proto::AttrValue::kI:
      return value.i();
    case proto::AttrValue::kF:
      return value.f();
    case proto::AttrValue::kS:
      return value.s();
    case proto::AttrValue::kType:
      return from_proto(value.type());
    case proto::AttrValue::kShape:
      return from_proto(value.shape());
    case proto::AttrValue::kTensor:
      return from_proto(value.tensor());
    case proto::AttrValue::kFunc:
      return FunctionRef{value.func().name()};
    default:
      return from_list(value.list());
  }
}

}  // namespace tfcpp
