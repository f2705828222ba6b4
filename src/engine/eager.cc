#include "engine/eager.h"

#include <array>

#include "core/cache_key.h"
#include "core/immortal.h"
#include "core/lru_cache.h"
#include "core/per_thread.h"
#include "core/settings.h"
#include "core/variable_storage.h"
#include "engine/call_key.h"
#include "engine/object_ops.h"
#include "engine/ops/variable.h"
#include "kernels/cpu.h"
#include "kernels/strided.h"

namespace tfcpp::engine {
namespace {

using kernels::Kernel;
using Role = NativeOp::Role;

constexpr std::size_t kKeptKernels = 256;

/// Calls the op's loop directly, if the operands are small and need no broadcast other than a scalar's.
bool try_single_loop(const ElementwiseOp& op, std::span<const Tensor> inputs, Tensors& outputs) {
  constexpr std::int64_t kMostElements = 16 * 1024;
  constexpr std::int64_t kMostWithScalar = 256;
  const kernels::LoopEntry* entry = op.single_loop(inputs);
  if (entry == nullptr) return false;
  const Shape& shape = (inputs.front().rank() > 0 ? inputs.front() : inputs.back()).shape();
  const std::int64_t count = shape.num_elements();
  if (count > kMostElements) return false;

  std::array<const void*, 2> operands{};
  std::array<std::byte, kMostWithScalar * sizeof(double)> repeated;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    operands[i] = inputs[i].buffer().data();
    if (inputs[i].shape() == shape) continue;
    if (inputs[i].rank() > 0 || count > kMostWithScalar) return false;
    kernels::repeat(operands[i], size_of(entry->input), count, repeated.data());
    operands[i] = repeated.data();
  }
  outputs.push_back(Tensor::uninitialized(entry->output, shape));
  const kernels::FlushDenormals flush;
  entry->loop(outputs[0].buffer().data(), operands[0], operands[1], nullptr, count);
  return true;
}

/// A call of a kernel or a view, ready for any inputs of the same shapes.
struct PreparedCall {
  Specs outputs;
  std::shared_ptr<const Kernel> kernel;  // Null for a view or for blocks.
  std::optional<Blocks> blocks{};

  /// `results` starts empty.
  void operator()(std::span<const Tensor> inputs, Tensors& results) const {
    if (blocks) {
      for (const auto& [shape, dtype] : outputs)
        results.push_back({dtype, shape, inputs[blocks->input].buffer().from(blocks->offsets[results.size()])});
      return;
    }
    if (!kernel) {
      results.push_back({outputs[0].dtype, outputs[0].shape, inputs[0].buffer()});
      return;
    }
    SmallVector<const void*, 4> in;
    SmallVector<void*, 2> out;
    for (const Tensor& input : inputs) in.push_back(input.buffer().data());
    for (const auto& [shape, dtype] : outputs) {
      results.push_back(Tensor::uninitialized(dtype, shape));
      out.push_back(results.back().buffer().data());
    }
    run_once(*kernel, in.data(), out.data());
  }
};

PreparedCall prepare(const NativeOp& native, const OpView& view, const Specs& specs) {
  if (native.is_view(view)) return {specs, nullptr};
  // A block keeps its whole tensor alive, so a small one is copied. libtensorflow would copy an unaligned one each
  // time.
  constexpr std::int64_t kFewestShared = 16L * 1024;
  if (const auto blocks = specs[0].shape.num_elements() >= kFewestShared ? native.as_blocks(view, specs) : std::nullopt;
      blocks &&
      std::ranges::all_of(blocks->offsets, [](std::size_t offset) { return offset % Buffer::alignment == 0; }))
    return {specs, nullptr, blocks};
  const auto build = [&] { return std::make_shared<Kernel>(native.build(view, specs, settings::take_threads())); };
  if (!native.is_slow_to_build()) return {specs, build()};
  std::string key = view.op.name;
  append_key(key, view.attrs);
  for (const InputView& input : view.inputs) append_key(key, *input.spec);
  for (const TensorSpec& spec : specs) append_key(key, spec);
  static const Immortal<LruCache<Kernel>> kept(kKeptKernels);
  return {specs, kept->find_or_make(key, build)};
}

/// A thread's recent calls. Each has one place, chosen by its hash, and replaces what was there.
struct RecentCalls {
  struct Entry {
    CallKey key;
    PreparedCall call;
  };
  std::array<std::unique_ptr<Entry>, 1024> entries;
};

/// Null if the call cannot be kept.
const PreparedCall* find_prepared(const OpDef& op, const NativeOp& native, std::span<const Tensor> inputs,
                                  const Attrs& attrs) {
  const CallKey key(op, native, inputs, attrs);
  if (!key.is_valid()) return nullptr;
  auto& entries = PerThread<RecentCalls>::get().entries;
  auto& entry = entries[key.hash() % entries.size()];
  if (entry && entry->key == key) return &entry->call;

  // The rule sees only the values that are in the key.
  const Attrs complete = op.complete_attrs(inputs, attrs);
  InputViews views = view_inputs(inputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!CallKey::holds_values(native, i, inputs[i])) views[i].value = nullptr;
  }
  const OpView view{op, complete, views};
  const auto specs = native.infer_quietly(view);
  if (!specs || !native.can_run(view, *specs)) return nullptr;
  entry = std::make_unique<RecentCalls::Entry>(key, prepare(native, view, *specs));
  return &entry->call;
}

Tensors run_on_variable(const VariableOp& op, const OpView& view) {
  VariableStorage& variable = *VariableStorage::of(*view.inputs[0].value);
  if (view.inputs.size() == 1) return {variable.read()};
  const Tensor& value = *view.inputs[1].value;
  if (op.combine() == nullptr) {
    variable.assign(value);
    return {};
  }
  const Kernel kernel =
      find_native(*op.combine())
          ->build({*op.combine(), {}, InputViews(2, view.inputs[1])}, {value.spec()}, settings::take_threads());
  const std::scoped_lock lock(variable.mutex());
  Buffer result = variable.buffer().is_exclusive() ? variable.buffer() : Buffer::allocate(value.dtype(), value.size());
  run_once(kernel, std::array<const void*, 2>{variable.buffer().data(), value.buffer().data()}.data(),
           std::array{result.data()}.data());
  variable.replace(std::move(result));
  return {};
}

Tensor describe_shape(const OpView& view, const TensorSpec& output) {
  const Shape& shape = view.shape(0);
  const Dims numbers =
      view.op.name == "Shape" ? shape.dims() : Dims{view.op.name == "Size" ? shape.num_elements() : shape.rank()};
  return output.dtype == int64
             ? Tensor::copy_of(numbers, output.shape)
             : Tensor::copy_of(SmallVector<std::int32_t, 6>(numbers.begin(), numbers.end()), output.shape);
}

Tensors run(const NativeOp& native, const OpView& view, const Specs& outputs) {
  switch (native.role()) {
    case Role::shape:
      return {describe_shape(view, outputs[0])};
    case Role::variable:
      return run_on_variable(static_cast<const VariableOp&>(native), view);
    default:
      Tensors inputs;
      for (const InputView& input : view.inputs) inputs.push_back(*input.value);
      Tensors results;
      prepare(native, view, outputs)(inputs, results);
      return results;
  }
}

}  // namespace

bool try_run(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, Tensors& outputs) {
  const NativeOp* native = find_native(op);
  if (native != nullptr && native->role() == Role::elementwise &&
      try_single_loop(static_cast<const ElementwiseOp&>(*native), inputs, outputs))
    return true;
  const ObjectOp object_op =
      native == nullptr || native->role() == Role::composite || (!inputs.empty() && inputs[0].dtype() == variant)
          ? find_object_op(op, inputs.empty() ? invalid : inputs[0].dtype())
          : nullptr;
  if (object_op == nullptr && (native == nullptr || native->role() == Role::composite)) return false;

  if (object_op == nullptr && native->role() != Role::variable && native->role() != Role::shape) {
    if (const PreparedCall* call = find_prepared(op, *native, inputs, attrs)) {
      (*call)(inputs, outputs);
      return true;
    }
  }

  const Attrs complete = op.complete_attrs(inputs, attrs);
  const InputViews views = view_inputs(inputs);
  const OpView view{op, complete, views};
  if (object_op != nullptr) {
    const auto results = object_op(view);
    // A result may be a tensor that went in, but tapes need it to have an identity of its own.
    for (const Tensor& result : results.value_or(Tensors()))
      outputs.push_back({result.dtype(), result.shape(), result.buffer()});
    return results.has_value();
  }
  const auto specs = native->infer(view);
  if (!specs || !native->can_run(view, *specs)) return false;
  outputs = run(*native, view, *specs);
  return true;
}

std::optional<Specs> infer_outputs(const OpView& view) {
  if (find_object_op(view.op, view.inputs.empty() ? invalid : view.dtype(0)) != nullptr) return infer_object_op(view);
  const NativeOp* native = find_native(view.op);
  return native == nullptr ? std::nullopt : native->infer(view);
}

bool has_kernel(const OpView& view) {
  if (find_object_op(view.op, view.inputs.empty() ? invalid : view.dtype(0)) != nullptr) return true;
  const NativeOp* native = find_native(view.op);
  if (native == nullptr || !native->supports(view)) return false;
  // Until its inputs are known a rule may decline, as for a reshape to a computed shape.
  const auto is_pending = [](const InputView& input) {
    const auto& [shape, dtype] = *input.spec;
    return !shape.is_fully_defined() || (input.value == nullptr && is_integer(dtype) && shape.rank() <= 1) ||
           (dtype == resource && input.variable == nullptr);
  };
  return std::ranges::any_of(view.inputs, is_pending) || native->infer_quietly(view).has_value();
}

Tensors try_fold(const OpView& view, const Specs& outputs) {
  const NativeOp* native = find_native(view.op);
  if (native == nullptr || native->role() == Role::variable || native->role() == Role::composite) return {};
  if (view.op.name == "Rank" && view.shape(0).has_rank() && native->supports(view)) return run(*native, view, outputs);
  const bool known = native->role() == Role::shape || std::ranges::all_of(view.inputs, &InputView::value);
  if (!known || native->is_asynchronous() || !native->infer(view) || !native->can_run(view, outputs)) return {};
  try {
    return run(*native, view, outputs);
  } catch (const InvalidArgumentError&) {
    return {};  // The op is left in place, to fail when its turn comes.
  }
}

}  // namespace tfcpp::engine
