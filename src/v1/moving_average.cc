#include "tfcpp/v1/moving_average.h"

#include "tfcpp/ops/array.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/v1/variables.h"
#include "v1/support.h"

namespace tfcpp::train {
namespace {

std::optional<Variable> as_variable(const Source& source) {
  const Tensor& tensor = source.tensor;
  if (tensor.dtype() == resource || (tensor.is_symbolic() && v1::is_variable(Operation(tensor).type())))
    return Variable::from_handle(tensor);
  return std::nullopt;
}

std::string name_of(const Source& source) {
  if (const auto variable = as_variable(source)) return variable->name();
  if (source.tensor.is_symbolic()) return Operation(source.tensor).name();
  throw InvalidArgumentError(
      "ExponentialMovingAverage: expected a variable or a graph's tensor, got an eager tensor, which never changes");
}

/// The variable's value, or in a session that has yet to initialize it, the value that it is about to get.
Tensor initialized_value(const Variable& variable) {
  const Tensor& handle = variable.handle();
  if (!handle.is_symbolic()) return variable;
  const Tensor initial = variable.nodes().initial_value;
  if (!initial.defined()) return variable;
  if (handle.dtype() == resource)
    return cond(
        execute("VarIsInitializedOp", {handle})[0], [&] { return variable.value(); },
        [&] { return identity(initial); });
  // A branch's function cannot take a reference that has no value yet.
  const Tensor ready = execute("IsVariableInitialized", {handle})[0];
  return execute("Merge",
                 {identity(execute("RefSwitch", {handle, ready})[1]), execute("Switch", {initial, ready})[0]})[0];
}

}  // namespace

ExponentialMovingAverage::ExponentialMovingAverage(Operand decay, ExponentialMovingAverageOptions options)
    : decay_(std::move(decay)), options_(std::move(options)) {}

Variable ExponentialMovingAverage::make_average(const Source& source) const {
  const std::string name = average_name(source);
  const auto& [shape, dtype] = source.value;
  if (!is_floating(dtype) || !shape.is_fully_defined())
    throw InvalidArgumentError("ExponentialMovingAverage: expected '", name_of(source),
                               "' to have a floating dtype and a full shape, got ", source.value);
  const Scope outside_functions = init_scope();
  const std::optional<Variable> variable = as_variable(source);
  if (variable && !executing_eagerly()) v1::add_to_collection(GraphKeys::MOVING_AVERAGE_VARIABLES, source.tensor);
  const Scope root = name_scope("");
  const Tensor start = variable ? initialized_value(*variable) : zeros(shape, {.dtype = dtype});
  if (start.is_symbolic()) start.set_shape(shape);
  return Variable(start, {.trainable = false, .name = name});
}

Operation ExponentialMovingAverage::apply(const Sources& var_list) {
  if (var_list.empty()) throw InvalidArgumentError("ExponentialMovingAverage: there is nothing to average");
  const Scope graph = v1::in_graph_of(var_list[0].tensor);
  for (const Source& source : var_list) {
    if (!averages_.contains(source.tensor.id()))
      averages_.emplace(source.tensor.id(), std::pair(source.tensor, make_average(source)));
  }
  const auto update = [&] {
    Tensor decay = cast(decay_.to_tensor(float32), float32);
    if (options_.num_updates) {
      const Tensor updates = cast(*options_.num_updates, float32);
      decay = minimum(decay, (1 + updates) / (10 + updates));
    }
    for (const Source& source : var_list) {
      const std::optional<Variable> variable = as_variable(source);
      const Variable shadow = average(source);
      shadow.assign_sub((shadow - (variable ? variable->value() : source.tensor)) * cast(1 - decay, shadow.dtype()));
    }
  };
  return in_program_order(update, {options_.name});
}

Variable ExponentialMovingAverage::average(const Source& source) const {
  const auto found = averages_.find(source.tensor.id());
  if (found == averages_.end())
    throw NotFoundError("ExponentialMovingAverage: '", name_of(source), "' has no average. Call apply on it first");
  return found->second.second;
}

std::string ExponentialMovingAverage::average_name(const Source& source) const {
  return averages_.contains(source.tensor.id()) ? average(source).name() : name_of(source) + "/" + options_.name;
}

std::map<std::string, Variable> ExponentialMovingAverage::variables_to_restore() const {
  std::map<std::string, Variable> by_name;
  for (const Variable& variable : v1::global_variables()) by_name.emplace(variable.name(), variable);
  for (const char* collection : {GraphKeys::TRAINABLE_VARIABLES, GraphKeys::MOVING_AVERAGE_VARIABLES}) {
    for (const Variable& variable : v1::get_variables(collection)) {
      by_name.erase(variable.name());
      by_name.insert_or_assign(average_name(variable), variable);
    }
  }
  return by_name;
}

}  // namespace tfcpp::train
