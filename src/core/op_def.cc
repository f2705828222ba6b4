#include "core/op_def.h"

#include "core/proto_convert.h"

namespace tfcpp {
namespace {

constexpr std::int64_t kMaxListLength = 1 << 20;

template <class T>
const std::size_t kTypeOf = AttrValue::Variant(std::in_place_type<T>).index();

ArgDef arg_from(const proto::OpDef::ArgDef& arg) {
  return {arg.name(), from_proto(arg.type()), arg.type_attr(), arg.number_attr(), arg.type_list_attr(), arg.is_ref()};
}

/// The length of a list, or nothing for a single value.
std::optional<std::int64_t> list_length(const AttrValue& value) {
  return std::visit(
      []<class T>(const T& held) -> std::optional<std::int64_t> {
        if constexpr (requires { held.capacity(); } && !std::same_as<T, std::string>) return std::ssize(held);
        return std::nullopt;
      },
      value.variant());
}

/// `value` as the attribute's own type, where C++ or a file could not spell that.
AttrValue coerce(const AttrValue& value, std::size_t type) {
  if (value.variant().index() == type) return value;
  if (const auto* number = value.get_if<std::int64_t>(); number != nullptr && type == kTypeOf<float>)
    return static_cast<float>(*number);
  if (const auto* numbers = value.get_if<std::vector<std::int64_t>>()) {
    if (type == kTypeOf<Shape>) return Shape(*numbers);
    if (type == kTypeOf<std::vector<float>>) return std::vector<float>(numbers->begin(), numbers->end());
  }
  if (list_length(value) == 0) {
    for (const AttrValue& empty :
         {AttrValue(std::vector<bool>{}), AttrValue(std::vector<std::int64_t>{}), AttrValue(std::vector<float>{}),
          AttrValue(std::vector<std::string>{}), AttrValue(std::vector<DType>{}), AttrValue(std::vector<Shape>{}),
          AttrValue(std::vector<Tensor>{}), AttrValue(std::vector<FunctionRef>{})}) {
      if (empty.variant().index() == type) return empty;
    }
  }
  return value;
}

AttrDef attr_from(const proto::OpDef::AttrDef& attr) {
  AttrDef def;
  def.name = attr.name();
  while (def.type < std::variant_size_v<AttrValue::Variant> && AttrValue::type_name(def.type) != attr.type())
    ++def.type;
  if (attr.has_default_value()) def.default_value = coerce(from_proto(attr.default_value()), def.type);
  const auto& allowed = attr.allowed_values().list();
  for (const int type : allowed.type()) def.allowed_types.push_back(from_proto(static_cast<proto::DataType>(type)));
  def.allowed_strings.assign(allowed.s().begin(), allowed.s().end());
  if (attr.has_minimum()) def.minimum = attr.minimum();
  return def;
}

template <class T>
void check_allowed(const OpDef& op, const AttrDef& attr, const AttrValue& value, const std::vector<T>& allowed) {
  if (allowed.empty()) return;
  const auto check = [&](const T& item) {
    if (std::ranges::find(allowed, item) != allowed.end()) return;
    throw InvalidArgumentError(op.name, ": expected '", attr.name, "' to be one of ", detail::join(allowed), ", got ",
                               item);
  };
  if (const T* item = value.get_if<T>()) check(*item);
  if (const auto* items = value.get_if<std::vector<T>>()) std::ranges::for_each(*items, check);
}

void check_attr(const OpDef& op, const AttrDef& attr, const AttrValue& value) {
  if (value.variant().index() != attr.type) {
    throw InvalidArgumentError(op.name, ": expected attribute '", attr.name, "' to be ",
                               AttrValue::type_name(attr.type), ", got ",
                               AttrValue::type_name(value.variant().index()));
  }
  check_allowed(op, attr, value, attr.allowed_types);
  check_allowed(op, attr, value, attr.allowed_strings);
  if (!attr.minimum) return;
  const auto* number = value.get_if<std::int64_t>();
  const std::int64_t size = number != nullptr ? *number : list_length(value).value_or(0);
  if (size < *attr.minimum) {
    throw InvalidArgumentError(op.name, ": expected ", number != nullptr ? "'" : "the length of '", attr.name,
                               "' to be at least ", *attr.minimum, ", got ", size);
  }
}

bool has_count(const ArgDef& arg, const Attrs& attrs) {
  return !arg.is_list() || attrs.find(arg.number_attr.empty() ? arg.type_list_attr : arg.number_attr) != nullptr;
}

/// The length of the lists whose length is not given: they share equally what the other inputs leave.
std::size_t implied_list_length(const OpDef& op, std::size_t input_count, const Attrs& attrs) {
  std::size_t fixed = 0;
  std::size_t open = 0;
  const ArgDef* first_open = nullptr;
  for (const ArgDef& arg : op.inputs) {
    if (has_count(arg, attrs)) {
      fixed += arg.count(attrs);
      continue;
    }
    if (open++ == 0) first_open = &arg;
    if (arg.number_attr != first_open->number_attr || arg.type_list_attr != first_open->type_list_attr) {
      throw InvalidArgumentError(op.name, ": cannot tell where list '", first_open->name, "' ends. Give attribute '",
                                 first_open->number_attr, first_open->type_list_attr, "'");
    }
  }
  if (input_count < fixed || (open == 0 ? input_count != fixed : (input_count - fixed) % open != 0)) {
    throw InvalidArgumentError(op.name, ": expected ", fixed, open > 0 ? " or more" : "", " inputs (",
                               detail::join(std::views::transform(op.inputs, &ArgDef::name)), "), got ", input_count);
  }
  return open == 0 ? 0 : (input_count - fixed) / open;
}

DType type_of(const ArgDef& arg, std::size_t item, const Attrs& attrs) {
  if (!arg.type_list_attr.empty()) return attrs.get<std::vector<DType>>(arg.type_list_attr)[item];
  return arg.type_attr.empty() ? arg.type : attrs.get<DType>(arg.type_attr);
}

void infer_from_inputs(const OpDef& op, std::span<const DType> types, Attrs& attrs) {
  const std::size_t implied = implied_list_length(op, types.size(), attrs);
  for (const ArgDef& arg : op.inputs) {
    if (!has_count(arg, attrs)) {
      if (arg.number_attr.empty())
        attrs.set(arg.type_list_attr, std::vector(types.begin(), types.begin() + static_cast<std::ptrdiff_t>(implied)));
      else
        attrs.set(arg.number_attr, implied);
    }
    const std::size_t count = arg.count(attrs);
    if (count > 0 && !arg.type_attr.empty() && attrs.find(arg.type_attr) == nullptr) attrs.set(arg.type_attr, types[0]);
    for (std::size_t i = 0; i < count; ++i) {
      if (types[i] == type_of(arg, i, attrs)) continue;
      throw InvalidArgumentError(op.name, ": expected input '", arg.name, "' to be ", type_of(arg, i, attrs), ", got ",
                                 types[i], ". Convert it with tf::cast");
    }
    types = types.subspan(count);
  }
}

}  // namespace

std::size_t ArgDef::count(const Attrs& attrs) const {
  if (!type_list_attr.empty()) return attrs.get<std::vector<DType>>(type_list_attr).size();
  if (number_attr.empty()) return 1;
  const auto length = attrs.get<std::int64_t>(number_attr);
  if (length < 0 || length > kMaxListLength) {
    throw InvalidArgumentError("Expected list '", name, "' to have 0 to ", kMaxListLength, " tensors, got ", length);
  }
  return length;
}

OpDef::OpDef(const proto::OpDef& message, int position)
    : name(message.name()), index(position), is_stateful(message.is_stateful()) {
  std::ranges::transform(message.input_arg(), std::back_inserter(inputs), arg_from);
  std::ranges::transform(message.output_arg(), std::back_inserter(outputs), arg_from);
  std::ranges::transform(message.attr(), std::back_inserter(attrs), attr_from);
}

const AttrDef* OpDef::find_attr(std::string_view attr) const {
  const auto found = std::ranges::find(attrs, attr, &AttrDef::name);
  return found == attrs.end() ? nullptr : &*found;
}

Attrs OpDef::complete_attrs(std::span<const DType> input_types, const Attrs& given) const {
  Attrs complete;
  for (const auto& [key, value] : given) {
    const AttrDef* attr = find_attr(key);
    // Names with an underscore are annotations, which any op may carry.
    if (attr == nullptr && !key.starts_with('_')) {
      throw InvalidArgumentError(name, " has no attribute '", key,
                                 "'. It has: ", detail::join(std::views::transform(attrs, &AttrDef::name)));
    }
    complete.set(key, attr == nullptr ? value : coerce(value, attr->type));
  }
  infer_from_inputs(*this, input_types, complete);
  for (const AttrDef& attr : attrs) {
    if (const AttrValue* value = complete.find(attr.name))
      check_attr(*this, attr, *value);
    else if (!attr.default_value.empty())
      complete.set(attr.name, attr.default_value);
    else
      throw InvalidArgumentError(name, ": attribute '", attr.name, "' has no default and was not given");
  }
  return complete;
}

Attrs OpDef::complete_attrs(std::span<const Tensor> tensors, const Attrs& given) const {
  DTypes types;
  for (const Tensor& tensor : tensors) types.push_back(tensor.dtype());
  return complete_attrs(types, given);
}

void OpDef::imply_list_attr(const ArgDef& arg, std::span<const Tensor> list, Attrs& given) const {
  const std::string& attr = arg.number_attr.empty() ? arg.type_list_attr : arg.number_attr;
  if (given.find(attr) == nullptr) {
    std::vector<DType> types;
    std::ranges::transform(list, std::back_inserter(types), &Tensor::dtype);
    given.set(attr, arg.number_attr.empty() ? AttrValue(types) : AttrValue(list.size()));
  } else if (arg.count(given) != list.size()) {
    throw InvalidArgumentError(name, ": expected list '", arg.name, "' to have ", arg.count(given), " tensors, as '",
                               attr, "' says, got ", list.size());
  }
}

DTypes OpDef::output_types(const Attrs& complete) const {
  DTypes types;
  for (const ArgDef& arg : outputs) {
    for (std::size_t i = 0; i < arg.count(complete); ++i) types.push_back(type_of(arg, i, complete));
  }
  return types;
}

}  // namespace tfcpp
