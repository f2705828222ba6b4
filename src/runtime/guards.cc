#include "runtime/guards.h"

#include "core/cache_key.h"
#include "core/immortal.h"
#include "core/lru_cache.h"
#include "runtime/runtime.h"

namespace tfcpp::runtime {
namespace {

constexpr std::size_t kRememberedSignatures = 4096;

/// A scalar -1 stands for an unknown shape, and a shape function insists on seeing it.
bool is_minus_one(const InputView& input) {
  return input.spec->shape.rank() == 0 && read_ints(input.value) == Dims{-1};
}

/// Many kernels index dimensions without checking the rank, which their shape functions do check.
void check_ranks(const OpView& view) {
  std::string key = view.op.name;
  append_key(key, view.attrs);
  for (const InputView& input : view.inputs) {
    // Without the types that a foreign handle holds, a shape function may refuse a sound call.
    if (!is_plain(input.spec->dtype) && input.spec->dtype != string && input.variable == nullptr) return;
    append_key(key, input.spec->shape.rank());
    append_key(key, is_minus_one(input));
    if (input.variable != nullptr) append_key(key, *input.variable);
  }
  static const Immortal<LruCache<bool>> passed(kRememberedSignatures);
  const auto ranks_suffice = passed->find_or_make(key, [&] {
    // Only ranks are given, so that one check holds for every size.
    std::vector<TensorSpec> ranked;
    InputViews inputs;
    ranked.reserve(view.inputs.size());
    for (const InputView& input : view.inputs) {
      ranked.push_back({Dims(input.spec->shape.rank(), -1), input.spec->dtype});
      inputs.push_back({&ranked.back(), is_minus_one(input) ? input.value : nullptr, input.variable});
    }
    try {
      infer_outputs({view.op, view.attrs, inputs});
    } catch (const InvalidArgumentError&) {
      return std::make_shared<bool>(false);
    }
    return std::make_shared<bool>(true);
  });
  // Some shape functions refuse a sound call until they see sizes or values, so the verdict is on the call as it is.
  if (!*ranks_suffice) infer_outputs(view);
}

/// A kernel reads a variable as the type in its own attribute, unchecked.
void check_variable_types(const OpView& view) {
  if (!view.op.name.starts_with("Resource") && !view.op.name.ends_with("VariableOp")) return;
  const AttrValue* attr = view.attrs.find("dtype");
  if (attr == nullptr) attr = view.attrs.find("T");
  const DType* expected = attr != nullptr ? attr->get_if<DType>() : nullptr;
  for (const InputView& input : view.inputs) {
    if (expected != nullptr && input.variable != nullptr && input.variable->dtype != *expected) {
      view.fail("the variable holds ", input.variable->dtype, ", but the op's other arguments are ", *expected);
    }
  }
}

/// These kernels check next to nothing. TensorFlow has given them up, or makes their nodes itself.
void check_is_for_callers(const OpDef& op) {
  for (const char* kind :
       {"BoostedTrees", "RecordInput", "Skipgram", "_FusedQuantized", "XlaConv", "_ScopedAllocator", "_Xla"}) {
    if (op.name.starts_with(kind))
      throw UnimplementedError(op.name, ": this op is retired or internal, and runs only in a session");
  }
}

}  // namespace

void check_safe_to_execute(const OpView& view) {
  if (std::ranges::any_of(view.op.inputs, &ArgDef::is_ref) || std::ranges::any_of(view.op.outputs, &ArgDef::is_ref)) {
    view.fail("an op on TensorFlow 1 reference variables runs only in a session");
  }
  check_variable_types(view);
  check_is_for_callers(view.op);
  check_preconditions(view);
  if (!view.inputs.empty()) check_ranks(view);
}

}  // namespace tfcpp::runtime
