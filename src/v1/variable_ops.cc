// The ops on variables that depend on whether one is a resource or a TensorFlow 1 reference.
#include "tfcpp/ops/array.h"
#include "tfcpp/v1/variables.h"
#include "v1/support.h"

namespace tfcpp::v1 {
namespace {

bool is_resource(const Variable& variable) { return variable.handle().dtype() == resource; }

Tensor scatter(const std::string& kind, const Variable& ref, const Operand& indices, const Operand& updates,
               const NameOptions& options) {
  const Scope graph = in_graph_of(ref.handle());
  const std::vector<Tensor> inputs{ref.handle(), indices.to_tensor(),
                                   convert_to_tensor(updates, {.dtype = ref.dtype()})};
  if (!is_resource(ref)) return identity(execute("Scatter" + kind, inputs)[0], options);
  const Scope after = control_dependencies({in_program_order([&] { execute("ResourceScatter" + kind, inputs); })});
  return identity(Variable::from_handle(ref.handle()), options);
}

}  // namespace

Tensor is_variable_initialized(const Variable& variable) {
  if (!variable.handle().is_symbolic()) return constant(true);
  const Scope graph = in_graph_of(variable.handle());
  return execute(is_resource(variable) ? "VarIsInitializedOp" : "IsVariableInitialized", {variable.handle()})[0];
}

Tensor scatter_update(const Variable& ref, const Operand& indices, const Operand& updates, const NameOptions& options) {
  return scatter("Update", ref, indices, updates, options);
}
Tensor scatter_add(const Variable& ref, const Operand& indices, const Operand& updates, const NameOptions& options) {
  return scatter("Add", ref, indices, updates, options);
}
Tensor scatter_sub(const Variable& ref, const Operand& indices, const Operand& updates, const NameOptions& options) {
  return scatter("Sub", ref, indices, updates, options);
}

}  // namespace tfcpp::v1
