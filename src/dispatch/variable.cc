#include "tfcpp/dispatch/variable.h"

#include <ostream>

#include "core/schema.h"
#include "core/thread_state.h"
#include "dispatch/dispatch.h"
#include "dispatch/replay.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {
namespace {

VariableTraits traits_from(const VariableOptions& options, std::string name) {
  return {std::move(name), options.trainable, static_cast<std::uint8_t>(options.synchronization),
          static_cast<std::uint8_t>(options.aggregation)};
}

const graph::DeclaredVariable& declared(const Tensor& handle) {
  if (!handle.is_symbolic())
    throw FailedPreconditionError(
        "Only a graph's variable has nodes and an initializer. An eager one has its value from the start");
  return *graph::output_of(handle).declared;
}

VariableNodes add_variable_nodes(const Graph& graph, const Tensor& initial_value, const std::string& wanted_name) {
  // A value from a branch or a loop's body can be used only if it is a constant.
  const bool is_inner = initial_value.is_symbolic() && graph::output_of(initial_value).node->graph->tracing;
  const Tensor value = is_inner ? evaluate_while_tracing(initial_value) : initial_value;
  const Scope lifted = init_scope();
  const std::string name = graph.unique_name(wanted_name);
  const Scope named = graph.name_scope(name + '/');
  VariableNodes nodes{.initial_value = graph.data().resolve(value).tensor()};
  nodes.handle =
      graph
          .create_op("VarHandleOp", {}, {{"dtype", value.dtype()}, {"shape", value.shape()}, {"shared_name", name}},
                     {name + '/'})
          .output();
  nodes.initializer = graph.create_op("AssignVariableOp", {nodes.handle, nodes.initial_value}, {}, {"Assign"});
  nodes.snapshot =
      graph.create_op("ReadVariableOp", {nodes.handle}, {{"dtype", value.dtype()}}, {"Read/ReadVariableOp"}).output();
  return nodes;
}

/// Lets a graph's variable be updated while ops are eager.
Scope in_own_graph(const Tensor& handle) {
  return handle.is_symbolic() && executing_eagerly() ? Operation(handle).graph().as_default() : Scope([] {});
}

}  // namespace

const VariableTraits* variable_traits(const Tensor& handle) {
  if (const VariableStorage* storage = VariableStorage::of(handle)) return &storage->traits();
  return handle.is_symbolic() && graph::output_of(handle).declared ? &declared(handle).traits : nullptr;
}

Variable::Variable(const Tensor& initial_value, const VariableOptions& options) {
  if (options.dtype != invalid && options.dtype != initial_value.dtype()) {
    throw InvalidArgumentError("Variable '", options.name, "': expected an initial value of dtype ", options.dtype,
                               ", got ", initial_value.dtype());
  }
  const auto current = thread_state().context.graph;
  graph::GraphData* owner = current ? current->enclosing_graph() : nullptr;
  if (owner == nullptr) {
    if (current) ++current->tracing.value().variables_created;
    const Tensor value = evaluate_while_tracing(initial_value);
    const auto storage = std::make_shared<VariableStorage>(value.spec(), traits_from(options, options.name));
    storage->assign(value);
    handle_ = Tensor(resource, {}, Buffer::hold(storage));
    return;
  }
  const Graph graph(owner->shared_from_this());
  handle_ = from_nodes(add_variable_nodes(graph, initial_value, options.name), options).handle();
  std::vector<std::string> collections =
      options.collections.value_or(std::vector<std::string>{GraphKeys::GLOBAL_VARIABLES});
  if (options.trainable) collections.emplace_back(GraphKeys::TRAINABLE_VARIABLES);
  graph.add_to_collections(collections, handle_);
}

Variable::Variable(const Literal& initial_value, const VariableOptions& options)
    : Variable(initial_value.to_tensor(options.dtype), options) {}

Variable Variable::from_handle(const Tensor& handle) {
  if (variable_traits(handle) == nullptr)
    throw InvalidArgumentError("Expected a variable's handle, got ",
                               handle.is_symbolic() ? handle.name() : "an eager tensor", " of ", handle.spec());
  Variable variable;
  variable.handle_ = handle;
  return variable;
}

Variable Variable::from_nodes(const VariableNodes& nodes, const VariableOptions& options) {
  graph::Output& handle = graph::output_of(nodes.handle);
  const graph::GraphData& data = *handle.node->graph;
  const auto locked = data.lock();
  if (!handle.variable && !handle.argument().first->is_ref)
    throw InvalidArgumentError("Expected the output of a variable's node, got '", handle.name(), "', of op ",
                               handle.node->op->name);
  if (!handle.declared) {
    handle.declared = std::make_unique<graph::DeclaredVariable>(
        handle.variable.value_or(handle.spec), traits_from(options, handle.node->name),
        data.find_element(nodes.snapshot).output,
        nodes.initial_value.defined() ? data.find_element(nodes.initial_value).output : nullptr,
        nodes.initializer.defined() ? data.find_element(nodes.initializer).node : nullptr);
  }
  return from_handle(nodes.handle);
}

VariableNodes Variable::nodes() const {
  const graph::DeclaredVariable& nodes = declared(handle_);
  return {handle_, nodes.snapshot->tensor(), nodes.initial_value != nullptr ? nodes.initial_value->tensor() : Tensor(),
          nodes.initializer != nullptr ? nodes.initializer->operation() : Operation()};
}

Tensor Variable::value() const {
  static const OpDef& read = schema::get("ReadVariableOp");
  if (updated_.defined()) return updated_;
  if (handle_.is_symbolic() && executing_eagerly()) return nodes().snapshot;
  return handle_.dtype() == resource ? dispatch(read, {&handle_, 1}, {{"dtype", dtype()}})[0]
                                     : execute("Identity", {handle_})[0];
}

Tensor Variable::sparse_read(const Operand& indices) const {
  const Scope scope = in_own_graph(handle_);
  return execute("GatherV2", {value(), indices.to_tensor(), Literal(0).to_tensor()})[0];
}

Variable Variable::update(std::string_view kind, const Operand& value) const {
  const Tensors inputs{handle_, value.to_tensor(dtype())};
  check_assignable(name(), spec(), inputs[1].spec());
  const std::string type = std::string("Assign").append(kind).append(handle_.dtype() == resource ? "VariableOp" : "");
  const Scope scope = in_own_graph(handle_);
  Variable updated = from_handle(handle_);
  if (executing_eagerly() || inside_function()) {
    dispatch(schema::get(type), inputs, {});
    return updated;
  }
  const Scope after_earlier = control_dependencies(updated_.defined() ? GraphElements{updated_} : GraphElements());
  const Scope after_update =
      control_dependencies({get_default_graph().create_op(type, {inputs.begin(), inputs.end()})});
  updated.updated_ = updated.value();
  return updated;
}

Variable Variable::assign(const Operand& value) const { return update("", value); }
Variable Variable::assign_add(const Operand& delta) const { return update("Add", delta); }
Variable Variable::assign_sub(const Operand& delta) const { return update("Sub", delta); }

const TensorSpec& Variable::spec() const {
  return handle_.is_symbolic() ? declared(handle_).spec : VariableStorage::of(handle_)->spec();
}
const std::string& Variable::name() const { return variable_traits(handle_)->name; }
bool Variable::trainable() const { return variable_traits(handle_)->trainable; }
VariableSynchronization Variable::synchronization() const {
  return VariableSynchronization{variable_traits(handle_)->synchronization};
}
VariableAggregation Variable::aggregation() const { return VariableAggregation{variable_traits(handle_)->aggregation}; }

std::ostream& operator<<(std::ostream& out, const Variable& variable) {
  const VariableStorage* storage = VariableStorage::of(variable.handle());
  return out << "tf.Variable('" << variable.name() << "', "
             << (storage != nullptr ? storage->read() : variable.nodes().snapshot) << ')';
}

}  // namespace tfcpp
