#include "engine/ops/variable.h"

#include "core/schema.h"
#include "engine/ops/registry.h"

namespace tfcpp::engine {

VariableOp::VariableOp(std::string_view combine) : combine_(combine.empty() ? nullptr : &schema::get(combine)) {}

std::optional<Specs> VariableOp::infer(const OpView& view) const {
  const TensorSpec* variable = view.inputs[0].variable;
  if (variable == nullptr) return std::nullopt;
  const bool reads = view.inputs.size() == 1;
  const TensorSpec used = reads ? TensorSpec{variable->shape, view.attr<DType>("dtype")} : *view.inputs[1].spec;
  if (used.dtype != variable->dtype || !used.shape.is_compatible_with(variable->shape))
    view.fail("the variable holds ", *variable, ", not ", used);
  return reads ? Specs{*variable} : Specs{};
}

bool VariableOp::supports(const OpView& view) const {
  return combine_ == nullptr || kernels::find_loop(combine_->name, view.dtype(1), view.dtype(1)) != nullptr;
}

void add_variable_ops(Registry& registry) {
  registry.add<VariableOp>("ReadVariableOp");
  registry.add<VariableOp>("AssignVariableOp");
  registry.add<VariableOp>("AssignAddVariableOp", "AddV2");
  registry.add<VariableOp>("AssignSubVariableOp", "Sub");
}

}  // namespace tfcpp::engine
