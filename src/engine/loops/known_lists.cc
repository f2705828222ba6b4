#include "engine/loops/known_lists.h"

#include "core/schema.h"
#include "engine/ops/shape_rules.h"
#include "tfcpp/core/literal.h"

namespace tfcpp::engine {
namespace {

using Outputs = std::optional<std::vector<ValueId>>;

std::vector<ValueId> append(Ir& ir, Node node, const std::vector<Value>& outputs, bool is_checked) {
  node.kind = Node::Kind::unplanned;
  node.is_checked = is_checked;
  for (const Value& output : outputs) node.outputs.push_back(ir.add(output));
  return ir.nodes.emplace_back(std::move(node)).outputs;
}

Value list_value(const KnownList& list) { return {.spec = {{}, variant}, .list = list}; }

ValueId append_list_op(Ir& ir, std::string_view type, ValueId first, const Tensor& second, const KnownList& result) {
  const OpDef& op = schema::get(type);
  Node node{.label = op.name,
            .op = &op,
            .attrs = op.complete_attrs(DTypes{ir.values[first].spec.dtype, second.dtype()}, {}),
            .inputs = {first, ir.add({second.spec(), second})}};
  return append(ir, std::move(node), {list_value(result)}, true)[0];
}

bool fits(const std::optional<Shape>& declared, const Shape& shape) {
  return declared && declared->is_compatible_with(shape);
}

Outputs add_read(Ir& ir, const Node& node, const OpView& view, const KnownList& list) {
  const TensorSpec element = known_element(ir, list);
  if (!element.shape.is_fully_defined() || !fits(element_shape(view, view.inputs.size() - 1), element.shape))
    return std::nullopt;
  if (node.op->name == "TensorListGetItem") return append(ir, node, {{element}}, false);
  if (node.op->name == "TensorListStack") {
    const bool is_known = list.rows != kNone && may_equal(view.attr<std::int64_t>("num_elements"), list.length);
    return is_known ? Outputs({list.rows}) : std::nullopt;
  }
  if (list.length == 0) return std::nullopt;
  std::vector<ValueId> outputs = append(ir, node, {list_value({list.length - 1, element}), {element}}, false);
  if (list.repeated != kNone) outputs[1] = list.repeated;
  return outputs;
}

Outputs add_op_on_list(Ir& ir, const Node& node, const OpView& view, const KnownList& list) {
  const std::string& type = node.op->name;
  if (type == "ZerosLike")
    return append(ir, node, {list_value({.length = list.length, .element = known_element(ir, list), .is_zeros = true})},
                  true);
  if (type == "AddN") {
    const auto is_alike = [&](ValueId id) {
      const auto& other = ir.values[id].list;
      return other && other->length == list.length && known_element(ir, *other) == known_element(ir, list);
    };
    return std::ranges::all_of(node.inputs, is_alike)
               ? Outputs(append(ir, node, {list_value({list.length, list.element})}, false))
               : std::nullopt;
  }
  const AttrValue* dtype = view.attrs.find("element_dtype");
  if (dtype == nullptr || dtype->get<DType>() != list.element.dtype) return std::nullopt;
  if (type == "TensorListStack" || type == "TensorListGetItem" || type == "TensorListPopBack")
    return add_read(ir, node, view, list);

  const bool pushes = type == "TensorListPushBack";
  const bool sets = type == "TensorListSetItem" && !view.attr<bool>("resize_if_index_out_of_bounds");
  if ((!pushes && !sets) || !list.element.shape.is_compatible_with(view.shape(pushes ? 1 : 2))) return std::nullopt;
  return append(ir, node, {list_value({list.length + (pushes ? 1 : 0), list.element})}, false);
}

}  // namespace

TensorSpec known_element(const Ir& ir, const KnownList& list) {
  return list.rows == kNone ? list.element : TensorSpec{splice(ir.shape(list.rows), 0, 1, {}), list.element.dtype};
}

Outputs add_known_list_op(Ir& ir, const Node& node) {
  if (node.inputs.empty()) return std::nullopt;
  const InputViews inputs = ir.views(node.inputs);
  const OpView view{*node.op, node.attrs, inputs};
  if (const auto list = ir.values[node.inputs[0]].list) return add_op_on_list(ir, node, view, *list);

  if (const bool empty = node.op->name == "EmptyTensorList"; empty || node.op->name == "TensorListReserve") {
    const auto shape = element_shape(view, 0);
    const auto size = scalar_int(view, 1);  // Of an empty list, its limit.
    if (shape && (empty ? size == -1 : size > 0))
      return append(ir, node, {list_value({empty ? 0 : size.value(), {*shape, view.attr<DType>("element_dtype")}})},
                    true);
  } else if (node.op->name == "TensorListFromTensor" && is_plain(view.dtype(0)) && view.shape(0).rank() > 0) {
    const auto shape = element_shape(view, 1);
    if (fits(shape, splice(view.shape(0), 0, 1, {}))) return {{add_list_of_rows(ir, node.inputs[0], shape.value())}};
  }
  return std::nullopt;
}

ValueId add_list_of_rows(Ir& ir, ValueId rows, const Shape& element_shape) {
  const Tensor shape = element_shape.has_rank() ? Tensor::copy_of(element_shape.dims()) : Literal(-1).to_tensor();
  return append_list_op(ir, "TensorListFromTensor", rows, shape,
                        {ir.shape(rows)[0], {element_shape, ir.values[rows].spec.dtype}, rows});
}

ValueId add_emptied_list(Ir& ir, ValueId list) {
  return append_list_op(ir, "TensorListResize", list, Literal(0).to_tensor(),
                        {0, ir.values[list].list.value().element});
}

}  // namespace tfcpp::engine
