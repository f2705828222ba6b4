#include "engine/ir_builder.h"

#include "core/device_name.h"
#include "core/function_body.h"
#include "core/schema.h"
#include "engine/eager.h"
#include "engine/loops/known_lists.h"
#include "engine/loops/plan_loop.h"
#include "engine/object_ops.h"
#include "tfcpp/engine/precision.h"

namespace tfcpp::engine {
namespace {

using Role = NativeOp::Role;

// A larger result is cheaper to compute as part of its consumer than to keep and read.
constexpr std::int64_t kMaxFoldedElements = 4096;

bool is_small(const TensorSpec& spec) {
  return spec.shape.is_fully_defined() && spec.shape.num_elements() <= kMaxFoldedElements;
}

/// Whether there is nothing to compute because a batch is empty. Of other empty tensors, libtensorflow is the judge.
bool is_empty_batch(const OpView& view, const Specs& outputs) {
  const auto is_empty = [](const TensorSpec& spec) { return is_plain(spec.dtype) && spec.shape.num_elements() == 0; };
  const auto is_odd = [](const InputView& input) { return std::ranges::count(input.spec->shape, 0) > 1; };
  const bool has_window = view.attrs.find("padding") != nullptr;
  return !outputs.empty() && std::ranges::all_of(outputs, is_empty) && std::ranges::none_of(view.inputs, is_odd) &&
         (!has_window || outputs[0].shape[0] == 0);
}

Tensors fold_unplanned(const Program::Op& op, const OpView& view, RunOp run_op) {
  Tensors inputs;
  for (const InputView& input : view.inputs) inputs.push_back(*input.value);
  try {
    return run_op(*op.def, inputs, op.attrs, op.device);
  } catch (const Error&) {
    return {};  // The op is left in place, to fail when its turn comes.
  }
}

}  // namespace

ValueId IrBuilder::id_of(ValueId source) {
  const auto [found, is_new] = ids_.try_emplace(source);
  if (is_new) found->second = ir_.add({program_.values[source].spec, program_.values[source].constant});
  return found->second;
}

IrBuilder::Outcome IrBuilder::add(const Program::Op& op) {
  Node node{.label = op.def->name, .op = op.def, .attrs = op.attrs, .device = op.device};
  node.is_coarse = op.is_coarse || precision() == bfloat16;
  for (const ValueId input : op.inputs) node.inputs.push_back(id_of(input));

  std::optional<Ids> outputs;
  if (is_host_device(op.device)) {
    outputs = op.body ? plan_loop(ir_, node, *op.condition, *op.body, run_op_) : add_known_list_op(ir_, node);
    if (!outputs && find_native(*op.def) != nullptr) outputs = add_native(node);
  }
  const Outcome outcome = outputs ? Outcome::added : add_unplanned(op, std::move(node), outputs.emplace());
  for (std::size_t i = 0; i < outputs->size(); ++i) bind(op.outputs[i], (*outputs)[i]);
  return outcome;
}

int IrBuilder::apply(std::string_view type, std::vector<int> inputs, const Attrs& attrs) {
  const OpDef& op = schema::get(type);
  DTypes dtypes;
  for (const ValueId input : inputs) dtypes.push_back(ir_.values[input].spec.dtype);
  Node node{.label = op.name, .op = &op, .attrs = op.complete_attrs(dtypes, attrs), .inputs = std::move(inputs)};
  const auto outputs = add_native(node);
  if (!outputs) throw InternalError("A composite op needs ", op.name, ", for which there is no kernel");
  return outputs->at(0);
}

IrBuilder::Ids IrBuilder::constants(const Tensors& values) {
  Ids ids;
  for (const Tensor& value : values) ids.push_back(constant(value));
  return ids;
}

IrBuilder::Ids IrBuilder::append(Node node, const Specs& specs) {
  for (const TensorSpec& spec : specs) node.outputs.push_back(ir_.add({spec}));
  return ir_.nodes.emplace_back(std::move(node)).outputs;
}

std::optional<IrBuilder::Ids> IrBuilder::add_native(Node& node) {
  const NativeOp& native = *find_native(*node.op);
  const InputViews inputs = ir_.views(node.inputs);
  const OpView view{*node.op, node.attrs, inputs};
  const auto specs = native.infer_quietly(view);
  if (!specs) return std::nullopt;
  if (!native.can_run(view, *specs)) {
    if (!is_empty_batch(view, *specs) || !native.supports(view)) return std::nullopt;
    Tensors nothing;
    for (const auto& [shape, dtype] : *specs) nothing.push_back(Tensor::uninitialized(dtype, shape));
    return constants(nothing);
  }

  if (native.role() == Role::composite) return static_cast<const CompositeOp&>(native).expand(view, node.inputs, *this);
  if (native.role() == Role::shape || native.role() == Role::view || std::ranges::all_of(*specs, is_small)) {
    if (const Tensors folded = try_fold(view, *specs); !folded.empty()) return constants(folded);
  }
  if (native.is_view(view)) return Ids{ir_.reshaped(node.inputs[0], (*specs)[0].shape)};
  node.native = unowned(&native);
  return append(std::move(node), *specs);
}

IrBuilder::Outcome IrBuilder::add_unplanned(const Program::Op& op, Node node, Ids& outputs) {
  const InputViews inputs = ir_.views(node.inputs);
  const OpView view{*op.def, op.attrs, inputs};
  const NativeOp* native = is_host_device(op.device) ? find_native(*op.def) : nullptr;
  const auto inferred = native != nullptr ? native->infer_quietly(view) : std::nullopt;
  Specs specs = inferred.value_or(Specs());
  for (std::size_t i = specs.size(); i < op.outputs.size(); ++i) specs.push_back(program_.values[op.outputs[i]].spec);

  // While a plan runs it holds its variables' locks, and has their latest values to itself.
  const auto is_handle = [](const TensorSpec& spec) { return spec.dtype == resource; };
  const bool isolated = op.def->is_stateful || std::ranges::any_of(ir_.specs(node.inputs), is_handle) ||
                        std::ranges::any_of(specs, is_handle);
  if (isolated && !ir_.nodes.empty()) return Outcome::needs_own_segment;
  if (!isolated && functions_in(op.attrs).empty() && std::ranges::all_of(view.inputs, &InputView::value) &&
      std::ranges::all_of(specs, is_small)) {
    outputs = constants(fold_unplanned(op, view, run_op_));
    if (!outputs.empty()) return Outcome::added;
  }

  const bool shapes_known =
      std::ranges::all_of(specs, [](const TensorSpec& spec) { return spec.shape.is_fully_defined(); });
  node.kind = Node::Kind::unplanned;
  const bool is_declined = native != nullptr && find_object_op(*op.def, view.dtype(0)) == nullptr &&
                           (inferred || native->role() == Role::composite);
  node.needs_tensorflow = !is_host_device(op.device) || !has_kernel(view) || is_declined;
  if (node.needs_tensorflow) node.label = "libtensorflow " + node.label;
  outputs = append(std::move(node), specs);
  return shapes_known && !isolated ? Outcome::added : Outcome::added_last;
}

}  // namespace tfcpp::engine
