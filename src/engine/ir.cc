#include "engine/ir.h"

#include <ostream>

#include "core/schema.h"

namespace tfcpp::engine {
namespace {

using detail::concat;
using detail::join;

std::string uses(const Ir& ir, const std::vector<ValueId>& ids) {
  return join(std::views::transform(
      ids, [&](ValueId id) { return ir.values[id].constant.defined() ? "const" : concat('%', ir.storage(id)); }));
}

std::string definitions(const Ir& ir, const std::vector<ValueId>& ids) {
  return join(std::views::transform(ids, [&](ValueId id) { return concat('%', id, ' ', ir.values[id].spec); }));
}

}  // namespace

ValueId Ir::add(Value value) {
  values.push_back(std::move(value));
  return static_cast<ValueId>(values.size()) - 1;
}

ValueId Ir::storage(ValueId id) const {
  while (values[id].view_of != kNone) id = values[id].view_of;
  return id;
}

ValueId Ir::reshaped(ValueId id, const Shape& shape) {
  return this->shape(id) == shape ? id : add({.spec = {shape, values[id].spec.dtype}, .view_of = id});
}

bool Ir::is_steady(ValueId id) const {
  const Value& value = values[storage(id)];
  return value.steady || value.constant.defined();
}

std::optional<float> Ir::scalar(ValueId id) const {
  const Tensor& value = values[storage(id)].constant;
  if (!value.defined() || value.dtype() != float32 || value.size() != 1) return std::nullopt;
  return value.values<float>()[0];
}

std::size_t Ir::bytes(ValueId id) const {
  return values[id].spec.shape.num_elements() * size_of(values[id].spec.dtype);
}

InputViews Ir::views(std::span<const ValueId> ids) const {
  InputViews views;
  for (const ValueId id : ids) {
    const Value& value = values[id];
    views.push_back({&value.spec, value.constant.defined() ? &value.constant : nullptr,
                     value.variable ? &*value.variable : nullptr});
  }
  return views;
}

Specs Ir::specs(std::span<const ValueId> ids) const {
  Specs specs;
  for (const ValueId id : ids) specs.push_back(values[id].spec);
  return specs;
}

std::optional<RowSplit> Ir::split_rows(const Node& node) const {
  return node.native->split_rows({*node.op, node.attrs, views(node.inputs)}, specs(node.outputs));
}

Ir with_rows(Ir ir, const std::vector<bool>& is_split, std::int64_t rows, std::int64_t count) {
  for (std::size_t id = 0; id < ir.values.size(); ++id) {
    if (!is_split[id]) continue;
    Value& value = ir.values[id];
    value.spec.shape = value.spec.shape.with_dim(0, value.spec.shape[0] / rows * count);
    value.constant = {};
  }
  return ir;
}

std::shared_ptr<const NativeOp> unowned(const NativeOp* op) { return {std::shared_ptr<void>(), op}; }

Node native_node(const Ir& ir, std::string_view type, std::vector<ValueId> inputs, ValueId output) {
  const OpDef& op = schema::get(type);
  DTypes dtypes;
  for (const ValueId input : inputs) dtypes.push_back(ir.values[input].spec.dtype);
  return {.label = op.name,
          .op = &op,
          .attrs = op.complete_attrs(dtypes, {}),
          .native = unowned(find_native(op)),
          .inputs = std::move(inputs),
          .outputs = {output}};
}

std::string describe(const Ir& ir, const Node& node) {
  if (node.kind == Node::Kind::store) return concat("variable ", node.variable, " = ", uses(ir, node.inputs));
  return concat(definitions(ir, node.outputs), node.outputs.empty() ? "" : " = ", node.label, '(',
                uses(ir, node.inputs), ')');
}

std::ostream& operator<<(std::ostream& out, const Ir& ir) {
  out << "inputs " << definitions(ir, ir.inputs) << '\n';
  for (const VariableUse& use : ir.variables)
    out << definitions(ir, {use.initial}) << " = variable " << &use - ir.variables.data() << '\n';
  for (const Node& node : ir.prologue) out << "once: " << describe(ir, node) << '\n';
  for (const Node& node : ir.nodes) out << describe(ir, node) << '\n';
  return out << "outputs " << uses(ir, ir.outputs) << '\n';
}

void verify(const Ir& ir) {
  std::vector<bool> defined(ir.values.size());
  const auto use = [&](ValueId id) {
    const ValueId storage = ir.storage(id);
    if (!defined[storage] && !ir.values[storage].constant.defined())
      throw InternalError("The engine uses %", storage, " before defining it:\n", ir);
  };
  for (const ValueId id : ir.inputs) defined[id] = true;
  for (const VariableUse& variable : ir.variables) defined[variable.initial] = true;
  const auto define = [&](const Node& node) {
    std::ranges::for_each(node.inputs, use);
    for (const ValueId id : node.outputs) {
      if (defined[id]) throw InternalError("The engine defines %", id, " twice:\n", ir);
      defined[id] = true;
    }
  };
  std::ranges::for_each(ir.prologue, define);
  std::ranges::for_each(ir.nodes, define);
  std::ranges::for_each(ir.outputs, use);
}

}  // namespace tfcpp::engine
