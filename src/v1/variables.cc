#include "tfcpp/v1/variables.h"

#include "tfcpp/ops/array.h"
#include "tfcpp/ops/graph_ops.h"
#include "v1/support.h"

namespace tfcpp::v1 {
namespace {

constexpr const char* kGlobalStep = "global_step";

Tensor updated(const Variable& ref, Variable (Variable::*update)(const Operand&) const, const Operand& value,
               const NameOptions& options) {
  const Scope graph = in_graph_of(ref.handle());
  return identity((ref.*update)(value), options);
}

}  // namespace

void add_to_collection(const std::string& name, const CollectionItem& item) {
  get_default_graph().add_to_collection(name, item);
}
void add_to_collections(const std::vector<std::string>& names, const CollectionItem& item) {
  get_default_graph().add_to_collections(names, item);
}
std::vector<CollectionItem> get_collection(const std::string& name, const CollectionOptions& options) {
  return get_default_graph().get_collection(name, options);
}

std::vector<Variable> get_variables(const std::string& collection, const CollectionOptions& options) {
  const Scope outside_functions = init_scope();
  std::vector<Variable> variables;
  for (const CollectionItem& item : get_collection(collection, options)) {
    const auto* handle = std::get_if<Tensor>(&item);
    if (handle == nullptr)
      throw InvalidArgumentError("Item ", variables.size(), " of the collection '", collection, "' is not a variable");
    variables.push_back(Variable::from_handle(*handle));
  }
  return variables;
}

std::vector<Variable> global_variables(const CollectionOptions& options) {
  return get_variables(GraphKeys::GLOBAL_VARIABLES, options);
}
std::vector<Variable> local_variables(const CollectionOptions& options) {
  return get_variables(GraphKeys::LOCAL_VARIABLES, options);
}
std::vector<Variable> trainable_variables(const CollectionOptions& options) {
  return get_variables(GraphKeys::TRAINABLE_VARIABLES, options);
}

Operation variables_initializer(const std::vector<Variable>& var_list, const NameOptions& options) {
  GraphElements initializers;
  for (const Variable& variable : var_list) initializers.emplace_back(variable.initializer());
  return group(initializers, {options.name.empty() ? "init" : options.name});
}

Operation global_variables_initializer() { return variables_initializer(global_variables()); }
Operation local_variables_initializer() { return variables_initializer(local_variables()); }

Tensor assign(const Variable& ref, const Operand& value, const NameOptions& options) {
  return updated(ref, &Variable::assign, value, options);
}
Tensor assign_add(const Variable& ref, const Operand& value, const NameOptions& options) {
  return updated(ref, &Variable::assign_add, value, options);
}
Tensor assign_sub(const Variable& ref, const Operand& value, const NameOptions& options) {
  return updated(ref, &Variable::assign_sub, value, options);
}

inline namespace train {

std::optional<Variable> get_global_step() {
  const std::vector<Variable> steps = get_variables(GraphKeys::GLOBAL_STEP);
  if (steps.size() > 1) throw FailedPreconditionError("Expected one global step, but the graph has ", steps.size());
  if (!steps.empty()) return steps[0];
  for (const Variable& variable : global_variables({kGlobalStep})) {
    if (variable.name() == kGlobalStep) return variable;
  }
  return std::nullopt;
}

Variable create_global_step() {
  if (get_global_step()) throw AlreadyExistsError("The graph has a global step. Use get_or_create_global_step");
  const Scope root = name_scope("");
  return Variable(0, {.trainable = false,
                      .name = kGlobalStep,
                      .dtype = int64,
                      .aggregation = VariableAggregation::only_first_replica,
                      .collections = std::vector<std::string>{GraphKeys::GLOBAL_VARIABLES, GraphKeys::GLOBAL_STEP}});
}

Variable get_or_create_global_step() {
  const std::optional<Variable> step = get_global_step();
  return step ? *step : create_global_step();
}

}  // namespace train
}  // namespace tfcpp::v1
