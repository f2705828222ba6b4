#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "keras/config/convert.h"
#include "tfcpp/keras/layer.h"

namespace tfcpp::keras {

/// The "class_name" that marks a Keras tensor among the arguments of a call.
inline constexpr const char* kTensorTag = "__keras_tensor__";
inline bool is_tensor(const Config& part) { return part["class_name"] == kTensorTag; }

/// `form` with each tensor replaced, in Python's order: a dict's entries by the alphabet.
Config replace_tensors(const Config& form, const std::function<Config(const Config&)>& replacement);

/// What an operation computes from. It must take every attribute and keyword that is set.
class OperationCall {
 public:
  OperationCall(Config args, Config named, const Tensors& inputs)
      : args_(std::move(args)), named_(std::move(named)), inputs_(&inputs) {}

  const std::vector<Config>& args() const { return args_.items(); }
  /// The argument at `index`, or else the one with this keyword, or else null.
  Config arg(std::size_t index, const char* keyword = "");
  Config take(const char* name) { return named_.take(name); }
  template <class T>
  T take(const char* name, const Config& fallback = {}) {
    return from_config<T>(named_.contains(name) ? take(name) : fallback);
  }
  void require_all_taken() const;

  /// Undefined for null. A plain number or list has `dtype`, or else Python's.
  Tensor tensor(const Config& value, DType dtype = invalid) const;
  Tensor x() const { return tensor(args_.at(0)); }
  /// In their common dtype, or in a floating one if `inexact`.
  std::vector<Tensor> promoted(const std::vector<Config>& values, bool inexact = false) const;

 private:
  Config args_;
  Config named_;
  const Tensors* inputs_;
};

struct OperationRule {
  std::string module;  // Python's, after "keras.src.ops.".
  std::function<Tensors(OperationCall&)> compute;
};
/// By the name of Python's class.
const std::map<std::string, OperationRule>& operation_rules();

/// A step of a functional model that is no layer to its user: it has no weights, and is called once.
class Operation : public Layer {
 public:
  /// `call` has "args" and "kwargs". The tensors in it are the operation's inputs.
  Operation(std::string type, Config attributes, const Config& call);

  std::string class_name() const override { return type_; }
  /// Its entry in a model's config. `tensors` describe its inputs.
  Config entry(const std::string& unique_name, const std::vector<Config>& tensors) const;

 private:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;
  Tensors convert_inputs(const Tensors& inputs) const override { return inputs; }

  std::string type_;
  const OperationRule* rule_;
  Config attributes_;
  Config call_;  // Each tensor's "config" is its place among the inputs.
};

inline bool is_operation(const Layer& layer) { return dynamic_cast<const Operation*>(&layer) != nullptr; }

}  // namespace tfcpp::keras
