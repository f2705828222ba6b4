#include "engine/native_op.h"

#include <map>
#include <mutex>
#include <numeric>

#include "core/immortal.h"
#include "core/schema.h"
#include "engine/ops/registry.h"
#include "kernels/cpu.h"

namespace tfcpp::engine {
namespace {

struct OwnOps {
  std::mutex mutex;
  std::map<const OpDef*, std::unique_ptr<NativeOp>> ops;
};

OwnOps& own_ops() {
  static const Immortal<OwnOps> instance;
  return *instance;
}

[[gnu::noinline]] const NativeOp* find_own(const OpDef& op) {
  const std::scoped_lock lock(own_ops().mutex);
  const auto found = own_ops().ops.find(&op);
  return found == own_ops().ops.end() ? nullptr : found->second.get();
}

}  // namespace

kernels::Kernel NativeOp::build(const OpView& view, const Specs& /*outputs*/, int /*threads*/) const {
  throw InternalError("Op ", view.op.name, " needs no kernel, but one was asked for");
}

std::optional<Specs> NativeOp::infer_quietly(const OpView& view) const {
  try {
    return infer(view);
  } catch (const InvalidArgumentError&) {
    return std::nullopt;
  }
}

bool NativeOp::can_run(const OpView& view, const Specs& outputs) const {
  // Ops differ in what they make of empty tensors, and libtensorflow has the last word.
  const std::int64_t fewest = (role() == Role::kernel || role() == Role::composite) && !takes_empty() ? 1 : 0;
  return std::ranges::all_of(outputs, [&](const TensorSpec& spec) { return spec.shape.num_elements() >= fewest; }) &&
         (view.inputs.empty() || view.shape(0).num_elements() >= fewest) && supports(view);
}

kernels::Kernel ElementwiseOp::build(const OpView& view, const Specs& outputs, int threads) const {
  kernels::Expression expression;
  expression.input_count = static_cast<int>(view.inputs.size());
  SmallVector<int, 4> terms(view.inputs.size(), 0);
  std::iota(terms.begin(), terms.end(), 0);
  expression.results.push_back(emit(view, terms, expression));
  return build_expression(expression, view, outputs[0].shape, threads);
}

kernels::Kernel build_expression(const kernels::Expression& expression, const OpView& view, const Shape& shape,
                                 int threads) {
  Specs inputs;
  for (const InputView& input : view.inputs) inputs.push_back(*input.spec);
  return kernels::elementwise(expression, inputs, shape, threads);
}

Registry::Registry() : ops_(schema::entries().size()) {
  kernels::choose_instruction_set();
  for (const auto add_family :
       {add_array_ops, add_composite_ops, add_convolution_ops, add_division_ops, add_elementwise_ops, add_mask_ops,
        add_matmul_ops, add_nn_ops, add_random_ops, add_reduction_ops, add_sequence_ops, add_shape_ops, add_slice_ops,
        add_space_to_batch_ops, add_split_ops, add_variable_ops})
    add_family(*this);
}

void Registry::set(std::string_view type, std::unique_ptr<NativeOp> op) {
  ops_[schema::get(type).index] = std::move(op);
}

const NativeOp* find_native(const OpDef& op) {
  static const Immortal<Registry> registry;
  return op.is_compiled_in() ? registry->find(op) : find_own(op);
}

void add_own_op(const OpDef& op, std::unique_ptr<NativeOp> native) {
  const std::scoped_lock lock(own_ops().mutex);
  own_ops().ops.emplace(&op, std::move(native));
}

}  // namespace tfcpp::engine
