#include "engine/known_lists.h"

#include "core/schema.h"
#include "engine/ops/shape_rules.h"
#include "tfcpp/core/literal.h"

namespace tfcpp::engine {
namespace {

using Outputs = std::optional<std::vector<ValueId>>;

ValueId append(Ir& ir, Node node, Value output, bool is_checked) {
  node.kind = Node::Kind::unplanned;
  node.is_checked = is_checked;
  node.outputs = {ir.add(std::move(output))};
  return ir.nodes.emplace_back(std::move(node)).outputs[0];
}

Value list_value(const KnownList& list) { return {.spec = {{}, variant}, .list = list}; }

bool fits(const std::optional<Shape>& declared, const Shape& shape) {
  return declared && declared->is_compatible_with(shape);
}

Outputs add_op_on_list(Ir& ir, const Node& node, const OpView& view, const KnownList& list) {
  const std::string& type = node.op->name;
  const bool sets = type == "TensorListSetItem";
  if ((!sets && type != "TensorListStack" && type != "TensorListGetItem") ||
      view.attr<DType>("element_dtype") != list.element.dtype)
    return std::nullopt;
  if (sets) {
    if (!list.element.shape.is_compatible_with(view.shape(2))) return std::nullopt;
    return {{append(ir, node, list_value({list.length, list.element}), false)}};
  }
  if (list.rows == kNone) return std::nullopt;
  const Shape element = splice(ir.shape(list.rows), 0, 1, {});
  if (!fits(element_shape(view, view.inputs.size() - 1), element)) return std::nullopt;
  if (type == "TensorListGetItem") return {{append(ir, node, {{element, list.element.dtype}}, false)}};
  return may_equal(view.attr<std::int64_t>("num_elements"), list.length) ? Outputs({list.rows}) : std::nullopt;
}

}  // namespace

Outputs add_known_list_op(Ir& ir, const Node& node) {
  if (node.inputs.empty()) return std::nullopt;
  const InputViews inputs = ir.views(node.inputs);
  const OpView view{*node.op, node.attrs, inputs};
  if (const auto& list = ir.values[node.inputs[0]].list) return add_op_on_list(ir, node, view, *list);

  if (node.op->name == "TensorListReserve") {
    const auto shape = element_shape(view, 0);
    const auto length = scalar_int(view, 1);
    if (shape && length > 0)
      return {{append(ir, node, list_value({length.value(), {*shape, view.attr<DType>("element_dtype")}}), true)}};
  } else if (node.op->name == "TensorListFromTensor" && is_plain(view.dtype(0)) && view.shape(0).rank() > 0) {
    const auto shape = element_shape(view, 1);
    if (fits(shape, splice(view.shape(0), 0, 1, {}))) return {{add_list_of_rows(ir, node.inputs[0], shape.value())}};
  }
  return std::nullopt;
}

ValueId add_list_of_rows(Ir& ir, ValueId rows, const Shape& element_shape) {
  const Tensor shape = element_shape.has_rank() ? Tensor::copy_of(element_shape.dims()) : Literal(-1).to_tensor();
  const OpDef& op = schema::get("TensorListFromTensor");
  const DType dtype = ir.values[rows].spec.dtype;
  Node node{.label = op.name,
            .op = &op,
            .attrs = op.complete_attrs(DTypes{dtype, shape.dtype()}, {}),
            .inputs = {rows, ir.add({shape.spec(), shape})}};
  return append(ir, std::move(node), list_value({ir.shape(rows)[0], {element_shape, dtype}, rows}), true);
}

}  // namespace tfcpp::engine
