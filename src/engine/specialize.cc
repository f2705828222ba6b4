#include "engine/specialize.h"

#include "core/variable_storage.h"
#include "engine/ir_builder.h"

namespace tfcpp::engine {
namespace {

void add_inputs(Ir& ir, IrBuilder& builder, const Position& start, std::span<const Tensor> inputs) {
  std::unordered_map<const VariableStorage*, ValueId> handles;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    ValueId id = ir.inputs.emplace_back(ir.add({.spec = inputs[i].spec()}));
    if (const VariableStorage* variable = VariableStorage::of(inputs[i])) {
      ir.values[id].variable = variable->spec();
      id = handles.try_emplace(variable, id).first->second;
    } else if (i < start.known.size() && start.known[i].defined()) {
      id = ir.add({start.known[i].spec(), start.known[i]});
    }
    builder.bind(start.live[i], id);
  }
}

bool is_like_a_shape(const Tensor& value) {
  return value.defined() && (is_integer(value.dtype()) || value.dtype() == bool_) && value.size() <= Shape::max_rank;
}

}  // namespace

Specializer::Specializer(Program program, RunOp run_op)
    : program_(std::move(program)), run_op_(run_op), needed_until_(program_.values.size()) {
  for (std::size_t i = 0; i < program_.ops.size(); ++i) {
    for (const ValueId input : program_.ops[i].inputs) needed_until_[input] = i + 1;
  }
  for (const ValueId output : program_.outputs) needed_until_[output] = SIZE_MAX;
}

Segment Specializer::segment(const Position& start, std::span<const Tensor> inputs) const {
  using Outcome = IrBuilder::Outcome;
  Ir ir;
  IrBuilder builder(ir, program_, run_op_);
  add_inputs(ir, builder, start, inputs);

  Position end{start.op, start.live};
  for (Outcome outcome = Outcome::added; outcome == Outcome::added && end.op < program_.ops.size();) {
    const Program::Op& op = program_.ops[end.op];
    outcome = builder.add(op);
    if (outcome == Outcome::needs_own_segment) break;
    end.live.insert(end.live.end(), op.outputs.begin(), op.outputs.end());
    ++end.op;
  }

  const bool finished = end.op == program_.ops.size();
  std::erase_if(end.live, [&](ValueId value) { return needed_until_[value] <= end.op; });
  for (const ValueId output : finished ? program_.outputs : end.live) {
    const Tensor& constant = ir.values[ir.outputs.emplace_back(builder.id_of(output))].constant;
    end.known.push_back(is_like_a_shape(constant) ? constant : Tensor());
  }
  return {std::move(ir), finished ? std::nullopt : std::optional(std::move(end))};
}

}  // namespace tfcpp::engine
