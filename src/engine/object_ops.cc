#include "engine/object_ops.h"

#include "core/function_body.h"
#include "core/immortal.h"
#include "engine/ops/shape_rules.h"

namespace tfcpp::engine {

ObjectOp find_object_op(const OpDef& op, DType first_input) {
  static const Immortal<ObjectOps> table([] {
    ObjectOps ops = control_flow_ops();
    ops.merge(list_ops());
    ops.merge(scatter_ops());
    return ops;
  }());
  if ((op.name == "AddN" || op.name == "ZerosLike") && first_input != variant) return nullptr;
  const auto found = table->find(op.name);
  return found == table->end() ? nullptr : found->second;
}

Specs infer_object_op(const OpView& view) {
  const AttrValue* listed = view.attrs.find("output_shapes");
  const AttrValue* callee = view.attrs.find("f");
  const DTypes types = view.op.output_types(view.attrs);
  std::vector<Shape> shapes;
  if (listed != nullptr) shapes = listed->get<std::vector<Shape>>();
  if (callee != nullptr && callee->get<FunctionRef>().body) shapes = callee->get<FunctionRef>().body->result_shapes();

  if (view.op.name == "TensorListGetItem") return {{element_shape(view, 2).value_or(Shape::unknown()), types[0]}};

  Specs specs;
  for (const DType dtype : types) {
    const bool is_scalar =
        listed == nullptr && callee == nullptr && (dtype == variant || view.op.name == "TensorListLength");
    specs.push_back({is_scalar                       ? Shape()
                     : shapes.size() == types.size() ? shapes[specs.size()]
                                                     : Shape::unknown(),
                     dtype});
  }
  return specs;
}

}  // namespace tfcpp::engine
