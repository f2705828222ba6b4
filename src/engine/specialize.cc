#include "engine/specialize.h"

#include <unordered_map>

#include "core/device_name.h"
#include "core/function_body.h"
#include "core/variable_storage.h"
#include "engine/eager.h"
#include "engine/object_ops.h"

namespace tfcpp::engine {
namespace {

using Role = NativeOp::Role;

// A larger result is cheaper to compute as part of its consumer than to keep and read.
constexpr std::int64_t kMaxFoldedElements = 4096;

bool is_small(const TensorSpec& spec) {
  return spec.shape.is_fully_defined() && spec.shape.num_elements() <= kMaxFoldedElements;
}

std::optional<Specs> infer_quietly(const NativeOp& native, const OpView& view) {
  try {
    return native.infer(view);
  } catch (const InvalidArgumentError&) {
    return std::nullopt;  // It is raised again when the op's turn comes, after the side effects before it.
  }
}

/// Whether an op that could not be planned will still run natively: one on functions or lists, or one that only waits
/// for an input's value, such as a reshape to a computed shape.
bool runs_natively(const OpView& view) {
  if (find_object_op(view.op, view.inputs.empty() ? invalid : view.dtype(0)) != nullptr) return true;
  const NativeOp* native = find_native(view.op);
  const auto is_pending = [](const InputView& input) {
    return input.value == nullptr && is_integer(input.spec->dtype) && input.spec->shape.rank() <= 1;
  };
  return native != nullptr && native->supports(view) && std::ranges::any_of(view.inputs, is_pending);
}

class SegmentBuilder {
 public:
  enum class Outcome : std::uint8_t { added, added_last, needs_own_segment };

  SegmentBuilder(const Program& program, RunOp run_op) : program_(program), run_op_(run_op) {}

  void add_input(ValueId source, const Tensor& tensor) {
    const ValueId id = ir.add({.spec = tensor.spec()});
    ir.inputs.push_back(id);
    ids_[source] = id;
    if (const VariableStorage* variable = VariableStorage::of(tensor)) {
      ir.values[id].variable = variable->spec();
      ids_[source] = handles_.try_emplace(variable, id).first->second;
    }
  }

  ValueId id_of(ValueId source) {
    const auto [found, is_new] = ids_.try_emplace(source);
    if (is_new) found->second = ir.add({program_.values[source].spec, program_.values[source].constant});
    return found->second;
  }

  Outcome add(const Program::Op& op) {
    Node node{.label = op.def->name, .op = op.def, .attrs = op.attrs, .device = op.device};
    for (const ValueId input : op.inputs) node.inputs.push_back(id_of(input));
    const InputViews inputs = ir.views(node.inputs);
    const OpView view{*op.def, op.attrs, inputs};
    const NativeOp* native = is_host_device(op.device) ? find_native(*op.def) : nullptr;
    const auto specs = native != nullptr ? infer_quietly(*native, view) : std::nullopt;
    if (!specs || !native->can_run(view, *specs)) return add_unplanned(op, std::move(node), view, specs);

    if (native->role() == Role::shape || std::ranges::all_of(*specs, is_small) || native->role() == Role::view) {
      if (bind_constants(op, try_fold(view, *specs))) return Outcome::added;
    }
    if (native->role() == Role::view) {
      const ValueId viewed = node.inputs[0];
      ids_[op.outputs[0]] =
          (*specs)[0] == ir.values[viewed].spec ? viewed : ir.add({.spec = (*specs)[0], .view_of = viewed});
      return Outcome::added;
    }
    node.native = unowned(native);
    append(op, std::move(node), *specs);
    return Outcome::added;
  }

  Ir ir;

 private:
  Outcome add_unplanned(const Program::Op& op, Node node, const OpView& view, const std::optional<Specs>& inferred) {
    Specs specs = inferred.value_or(Specs());
    for (std::size_t i = specs.size(); i < op.outputs.size(); ++i) specs.push_back(program_.values[op.outputs[i]].spec);
    // While a plan runs it holds its variables' locks, and has their latest values to itself.
    const auto is_handle = [](const TensorSpec& spec) { return spec.dtype == resource; };
    const bool isolated = op.def->is_stateful || std::ranges::any_of(ir.specs(node.inputs), is_handle) ||
                          std::ranges::any_of(specs, is_handle);
    if (isolated && !ir.nodes.empty()) return Outcome::needs_own_segment;
    if (!isolated && functions_in(op.attrs).empty() && std::ranges::all_of(view.inputs, &InputView::value) &&
        std::ranges::all_of(specs, is_small) && bind_constants(op, fold_unplanned(op, view)))
      return Outcome::added;

    const bool shapes_known =
        std::ranges::all_of(specs, [](const TensorSpec& spec) { return spec.shape.is_fully_defined(); });
    node.kind = Node::Kind::unplanned;
    node.needs_tensorflow = !is_host_device(op.device) || !runs_natively(view);
    if (node.needs_tensorflow) node.label = "libtensorflow " + node.label;
    append(op, std::move(node), specs);
    return shapes_known && !isolated ? Outcome::added : Outcome::added_last;
  }

  Tensors fold_unplanned(const Program::Op& op, const OpView& view) const {
    Tensors inputs;
    for (const InputView& input : view.inputs) inputs.push_back(*input.value);
    try {
      return run_op_(*op.def, inputs, op.attrs, op.device);
    } catch (const Error&) {
      return {};  // The op is left in place, to fail when its turn comes.
    }
  }

  bool bind_constants(const Program::Op& op, const Tensors& constants) {
    for (std::size_t i = 0; i < constants.size(); ++i)
      ids_[op.outputs[i]] = ir.add({constants[i].spec(), constants[i]});
    return !constants.empty();
  }

  void append(const Program::Op& op, Node node, const Specs& specs) {
    for (std::size_t i = 0; i < specs.size(); ++i) node.outputs.push_back(ids_[op.outputs[i]] = ir.add({specs[i]}));
    ir.nodes.push_back(std::move(node));
  }

  const Program& program_;
  RunOp run_op_;
  std::unordered_map<ValueId, ValueId> ids_;  // From the program's values to the IR's.
  std::unordered_map<const VariableStorage*, ValueId> handles_;
};

}  // namespace

Specializer::Specializer(Program program, RunOp run_op)
    : program_(std::move(program)), run_op_(run_op), needed_until_(program_.values.size()) {
  for (std::size_t i = 0; i < program_.ops.size(); ++i) {
    for (const ValueId input : program_.ops[i].inputs) needed_until_[input] = i + 1;
  }
  for (const ValueId output : program_.outputs) needed_until_[output] = SIZE_MAX;
}

Segment Specializer::segment(const Position& start, std::span<const Tensor> inputs) const {
  using Outcome = SegmentBuilder::Outcome;
  SegmentBuilder builder(program_, run_op_);
  for (std::size_t i = 0; i < inputs.size(); ++i) builder.add_input(start.live[i], inputs[i]);

  Position end = start;
  for (Outcome outcome = Outcome::added; outcome == Outcome::added && end.op < program_.ops.size();) {
    const Program::Op& op = program_.ops[end.op];
    outcome = builder.add(op);
    if (outcome == Outcome::needs_own_segment) break;
    end.live.insert(end.live.end(), op.outputs.begin(), op.outputs.end());
    ++end.op;
  }

  const bool finished = end.op == program_.ops.size();
  std::erase_if(end.live, [&](ValueId value) { return needed_until_[value] <= end.op; });
  for (const ValueId output : finished ? program_.outputs : end.live)
    builder.ir.outputs.push_back(builder.id_of(output));
  return {std::move(builder.ir), finished ? std::nullopt : std::optional(std::move(end))};
}

}  // namespace tfcpp::engine
