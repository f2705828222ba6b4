// Operations' arguments, and Keras's rules for their dtypes.
#include "keras/operations/operation.h"

#include <algorithm>

#include "keras/config/classes.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

bool is_unsigned(DType dtype) { return dtype_name(dtype).starts_with('u'); }

int kind_of(DType dtype) { return is_complex(dtype) ? 3 : is_floating(dtype) ? 2 : is_integer(dtype) ? 1 : 0; }

/// Unlike in NumPy, an integer of any size gives way to a float of any size.
DType common_dtype(DType a, DType b) {
  if (a == invalid || a == b) return b;
  if (kind_of(a) != kind_of(b)) return kind_of(a) > kind_of(b) ? a : b;
  if (size_of(a) < size_of(b)) std::swap(a, b);
  if (size_of(a) == size_of(b) && is_floating(a)) return float32;
  if (is_unsigned(a) == is_unsigned(b) || (is_unsigned(b) && size_of(a) > size_of(b))) return a;
  return size_of(a) == 1 ? int16 : size_of(a) == 2 ? int32 : size_of(a) == 4 ? int64 : backend::floatx();
}

bool has_tensors(const Config& form) {
  return is_tensor(form) || (untagged(form).is_list() && std::ranges::any_of(untagged(form).items(), has_tensors));
}

const OperationRule& find_rule(const std::string& type) {
  const auto found = operation_rules().find(type);
  if (found != operation_rules().end()) return found->second;
  throw UnimplementedError("Operation '", type, "' is not one of keras::ops::names(). Use a layer of your own for it");
}

}  // namespace

Config replace_tensors(const Config& form, const std::function<Config(const Config&)>& replacement) {
  if (is_tensor(form)) return replacement(form);
  if (!form.is_list() && !form.is_dict()) return form;
  Config replaced = form;
  if (form.is_list()) {
    for (Config& item : replaced.items()) item = replace_tensors(item, replacement);
    return replaced;
  }
  std::vector<std::string> keys = form.keys();
  std::ranges::sort(keys);
  for (const std::string& key : keys) replaced.set(key, replace_tensors(form[key], replacement));
  return replaced;
}

Config OperationCall::arg(std::size_t index, const char* keyword) {
  return index < args().size() ? args_.at(index) : take(keyword);
}

void OperationCall::require_all_taken() const { require_no_other_options(named_); }

Tensor OperationCall::tensor(const Config& value, DType dtype) const {
  if (value.is_null()) return {};
  if (is_tensor(value)) return (*inputs_)[value["config"].as_int()];
  if (has_tensors(value)) return stack(promoted(untagged(value).items()));
  auto constant = from_config<Tensor>(value);
  if (value.is_dict() && value["class_name"] != "__tuple__") return constant;
  if (dtype == invalid) dtype = constant.dtype() == int64 ? int32 : constant.dtype() == float64 ? float32 : invalid;
  const Scope eager = init_scope();
  return dtype == invalid ? constant : cast(constant, dtype);
}

std::vector<Tensor> OperationCall::promoted(const std::vector<Config>& values, bool inexact) const {
  std::vector<Tensor> tensors;
  DType dtype = invalid;
  for (const Config& value : values) {
    if (value.is_null()) throw InvalidArgumentError("expected a tensor or a number, got none");
    inexact = inexact || value.kind() == Config::Kind::real;
    tensors.push_back(value.is_number() ? Tensor() : tensor(value));
    if (!value.is_number()) dtype = common_dtype(dtype, tensors.back().dtype());
  }
  if (inexact && kind_of(dtype) < kind_of(float32)) dtype = backend::floatx();
  if ((dtype == invalid || dtype == bool_) && std::ranges::any_of(values, &Config::is_number)) dtype = int32;
  for (std::size_t i = 0; i < values.size(); ++i)
    tensors[i] = tensors[i].defined() ? cast(tensors[i], dtype) : tensor(values[i], dtype);
  return tensors;
}

Operation::Operation(std::string type, Config attributes, const Config& call)
    : Layer({.name = attributes["name"].is_text() ? attributes["name"].as_string() : ""}),
      type_(std::move(type)),
      rule_(&find_rule(type_)),
      attributes_(std::move(attributes)) {
  attributes_.take("name");
  std::size_t count = 0;
  call_ = replace_tensors(
      call, [&](const Config& /*tensor*/) { return Config::dict({{"class_name", kTensorTag}, {"config", count++}}); });
}

Config Operation::entry(const std::string& unique_name, const std::vector<Config>& tensors) const {
  if (rule_->module.empty() || std::ranges::any_of(call_["kwargs"].items(), [&](const Config& value) {
        return untagged(value).is_list() && has_tensors(value);
      })) {
    throw UnimplementedError("operation '", name(), "' computes with a shape, which a .keras file cannot say. ",
                             "Use save_weights or export_saved_model");
  }
  Config config = attributes_;
  config.set("name", unique_name);
  const Config call = replace_tensors(call_, [&](const Config& place) { return tensors.at(place["config"].as_int()); });
  return Config::dict({{"module", "keras.src.ops." + rule_->module},
                       {"class_name", type_},
                       {"config", config},
                       {"registered_name", type_},
                       {"name", unique_name},
                       {"inbound_nodes", Config::list({call})}});
}

Tensors Operation::call_list(const Tensors& inputs, const CallOptions& /*options*/) {
  Config named = attributes_;
  for (const std::string& key : call_.at("kwargs").keys()) named.set(key, call_["kwargs"][key]);
  OperationCall call(untagged(call_.at("args")), std::move(named), inputs);
  Tensors results = rule_->compute(call);
  call.require_all_taken();
  return results;
}

}  // namespace tfcpp::keras
