#include "wrapper.h"

#include <absl/strings/escaping.h>

#include <array>
#include <cmath>
#include <format>
#include <set>

namespace tfcpp::generate {
namespace {

using detail::concat;
using detail::join;

/// `name`, unless C++ or the wrapper itself has a use for it.
std::string identifier(const std::string& name) {
  static const std::set<std::string> taken{"and",     "auto",   "bool",   "case",     "class",   "const",   "default",
                                           "delete",  "double", "errno",  "export",   "float",   "inline",  "int",
                                           "name",    "new",    "not",    "operator", "options", "or",      "register",
                                           "results", "signed", "switch", "template", "union",   "unsigned"};
  return taken.contains(name) ? name + "_" : name;
}

// Types are qualified because ops named Shape and the like hide them.
std::string cpp_type(const AttrDef& attr) {
  static constexpr std::array names{"bool",  "std::int64_t", "float",  "std::string",
                                    "DType", "tfcpp::Shape", "Tensor", "FunctionRef"};
  const std::string item = names.at((attr.type - 1) % names.size());
  return attr.type > names.size() ? "std::vector<" + item + ">" : item;
}

std::string literal(std::monostate /*value*/) { return ""; }
std::string literal(bool value) { return value ? "true" : "false"; }
std::string literal(std::int64_t value) { return value == INT64_MIN ? "INT64_MIN" : std::to_string(value); }
std::string literal(const std::string& value) { return string_literal(value); }
std::string literal(DType value) { return concat("DType::", value, value == bool_ ? "_" : ""); }
std::string literal(const Shape& value) {
  return value.has_rank() ? "tfcpp::Shape{" + join(value) + "}" : "tfcpp::Shape::unknown()";
}
// These two are left unset, which stands for the schema's default.
std::string literal(const Tensor& /*value*/) { return ""; }
std::string literal(const FunctionRef& /*value*/) { return ""; }

std::string literal(float value) {
  if (std::isinf(value)) return concat(value < 0 ? "-" : "", "std::numeric_limits<float>::infinity()");
  return std::format("{:#}F", value);
}

template <class T>
std::string literal(const std::vector<T>& values) {
  return join(std::views::transform(values, [](const T& value) { return literal(value); }));
}

bool is_inferred(const OpDef& op, const AttrDef& attr) {
  return std::ranges::any_of(op.inputs, [&](const ArgDef& arg) {
    return attr.name == arg.type_attr || attr.name == arg.number_attr || attr.name == arg.type_list_attr;
  });
}

std::string tensor_type(const ArgDef& arg) { return arg.is_list() ? "std::vector<Tensor>" : "Tensor"; }

std::string parameter(const std::string& type, const std::string& name) {
  const bool small = type == "bool" || type == "float" || type == "std::int64_t" || type == "DType";
  return (small ? type : "const " + type + "&") + " " + identifier(name);
}

}  // namespace

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  // A question mark is escaped so that no trigraph forms.
  for (const char c : absl::CEscape(bytes)) text += c == '?' ? "\\?" : std::string(1, c);
  return text + '"';
}

Wrapper wrapper_for(const OpDef& op) {
  std::string parameters;
  std::string fields;
  std::string call = concat("RawCall(", op.index, ")");
  for (const ArgDef& arg : op.inputs) {
    parameters += parameter(tensor_type(arg), arg.name) + ", ";
    call += ".input(" + identifier(arg.name) + ")";
  }
  for (const AttrDef& attr : op.attrs) {
    if (is_inferred(op, attr)) continue;
    const bool required = attr.default_value.empty();
    if (required) {
      parameters += parameter(cpp_type(attr), attr.name) + ", ";
    } else {
      const std::string value =
          std::visit([](const auto& held) { return literal(held); }, attr.default_value.variant());
      fields += concat("  ", cpp_type(attr), " ", identifier(attr.name), "{", value, "};\n");
    }
    call += concat(".attr(", &attr - op.attrs.data(), ", ", required ? "" : "options.", identifier(attr.name), ")");
  }

  std::string types;
  const std::string options = fields.empty() ? "NameOptions" : op.name + "Options";
  if (!fields.empty()) types = concat("struct ", options, " {\n", fields, "  std::string name{};\n};\n");

  std::string result = op.outputs.empty() ? "Operation" : tensor_type(op.outputs[0]);
  std::string body = "return " + call + ".run_for_effect(options.name)";
  const auto take = [](const ArgDef& arg) { return arg.is_list() ? "results.list()" : "results.tensor()"; };
  if (op.outputs.size() > 1) {
    result = op.name + "Outputs";
    types += "struct " + result + " {\n";
    for (const ArgDef& arg : op.outputs) types += concat("  ", tensor_type(arg), " ", identifier(arg.name), ";\n");
    types += "};\n";
  }
  if (!op.outputs.empty()) {
    const std::string taken = join(std::views::transform(op.outputs, take));
    body = concat("RawResults results = ", call, ".run(options.name);\n  return ",
                  op.outputs.size() > 1 ? "{" + taken + "}" : taken);
  }

  const std::string signature = concat(result, " ", op.name, "(", parameters, "const ", options, "& options");
  return {concat(types, signature, " = {});\n\n"), concat(signature, ") {\n  ", body, ";\n}\n\n")};
}

}  // namespace tfcpp::generate
