#include "tfcpp/dispatch/variable.h"

#include <ostream>

#include "core/schema.h"
#include "core/thread_state.h"
#include "core/variable_storage.h"
#include "dispatch/dispatch.h"
#include "dispatch/replay.h"

namespace tfcpp {
namespace {

const VariableStorage& storage(const Variable& variable) { return *VariableStorage::of(variable.handle()); }

}  // namespace

Variable::Variable(const Tensor& initial_value, const VariableOptions& options) {
  if (options.dtype != invalid && options.dtype != initial_value.dtype()) {
    throw InvalidArgumentError("Variable '", options.name, "': expected an initial value of dtype ", options.dtype,
                               ", got ", initial_value.dtype());
  }
  if (const auto& graph = thread_state().context.graph) ++graph->variables_created;
  const Tensor value = initial_value.is_symbolic() ? evaluate_while_tracing(initial_value) : initial_value;
  handle_ =
      Tensor(resource, {}, Buffer::hold(std::make_shared<VariableStorage>(value, options.name, options.trainable)));
}

Variable::Variable(const Literal& initial_value, const VariableOptions& options)
    : Variable(initial_value.to_tensor(options.dtype), options) {}

Tensor Variable::value() const {
  static const OpDef& read = schema::get("ReadVariableOp");
  return dispatch(read, {&handle_, 1}, {{"dtype", dtype()}})[0];
}

const Variable& Variable::update(std::string_view op, const Operand& value) const {
  const Tensors inputs{handle_, value.to_tensor(dtype())};
  storage(*this).check_assignable(inputs[1].spec());
  dispatch(schema::get(op), inputs, {});
  return *this;
}

const Variable& Variable::assign(const Operand& value) const { return update("AssignVariableOp", value); }
const Variable& Variable::assign_add(const Operand& delta) const { return update("AssignAddVariableOp", delta); }
const Variable& Variable::assign_sub(const Operand& delta) const { return update("AssignSubVariableOp", delta); }

DType Variable::dtype() const { return storage(*this).spec().dtype; }
const Shape& Variable::shape() const { return storage(*this).spec().shape; }
const std::string& Variable::name() const { return storage(*this).name(); }
bool Variable::trainable() const { return storage(*this).trainable(); }

std::ostream& operator<<(std::ostream& out, const Variable& variable) {
  return out << "tf.Variable('" << variable.name() << "', " << storage(variable).read() << ')';
}

}  // namespace tfcpp
