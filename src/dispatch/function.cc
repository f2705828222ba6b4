#include "tfcpp/dispatch/function.h"

#include <atomic>
#include <mutex>

#include "core/cache_key.h"
#include "core/lru_cache.h"
#include "core/variable_storage.h"
#include "dispatch/traced_function.h"

namespace tfcpp::detail {
namespace {

constexpr std::size_t kMaxTraces = 64;

}  // namespace

void Arguments::operator()(const Tensor& tensor) {
  append_key(others, tensor.defined());
  if (!tensor.defined()) return;
  tensors.push_back(tensor);
  if (const VariableStorage* variable = VariableStorage::of(tensor)) append_key(others, variable->spec());
}

void Arguments::operator()(const Variable& variable) {
  append_key(others, VariableStorage::of(variable.handle())->id());
}

void Arguments::operator()(const Shape& shape) { append_key(others, shape); }

void Arguments::operator()(std::string_view text) {
  append_key(others, text.size());
  others += text;
}

Tensor example_argument(const TensorSpec& spec) {
  return std::make_shared<graph::GraphData>()->add_placeholder(spec, "example").tensor();
}

struct TraceCache::State {
  FunctionOptions options;
  LruCache<const Trace> traces{kMaxTraces};
  std::recursive_mutex tracing;  // The user's code never runs on two threads at once.
  std::atomic<int> count = 0;
};

TraceCache::TraceCache(FunctionOptions options) : state_(std::make_shared<State>()) {
  state_->options = std::move(options);
}

void TraceCache::check_signature(const Arguments& arguments) const {
  const auto& signature = state_->options.input_signature;
  const auto fits = [](const TensorSpec& spec, const Tensor& tensor) {
    return spec.dtype == tensor.dtype() && spec.shape.is_compatible_with(tensor.shape());
  };
  if (signature.empty() || std::ranges::equal(signature, arguments.tensors, fits)) return;
  throw InvalidArgumentError(state_->options.name, ": expected tensors ", join(signature), ", got ",
                             join(std::views::transform(arguments.tensors, &Tensor::spec)));
}

std::shared_ptr<const TraceCache::Trace> TraceCache::get(const Arguments& arguments, const Tracer& tracer) const {
  check_signature(arguments);
  const FunctionOptions& options = state_->options;
  std::string key = arguments.others;
  if (options.input_signature.empty()) {
    for (const Tensor& tensor : arguments.tensors) append_key(key, tensor.spec());
  }
  if (auto found = state_->traces.find(key)) return found;

  const std::scoped_lock lock(state_->tracing);
  if (auto found = state_->traces.find(key)) return found;
  std::vector<TensorSpec> specs = options.input_signature;
  if (specs.empty()) std::ranges::transform(arguments.tensors, std::back_inserter(specs), &Tensor::spec);
  bool created_variables = false;
  const auto make_trace = [&] {
    std::any structure;
    const TraceResult result = trace([&](const auto& placeholders) { return tracer(placeholders, structure); }, specs,
                                     arguments.tensors, options.name);
    ++state_->count;
    created_variables = result.created_variables;
    return std::make_shared<const Trace>(ConcreteFunction(result.function), std::move(structure));
  };

  // As in Python, a trace that creates variables serves one call, and a second trace shows that it does so only once.
  const auto first = make_trace();
  const auto lasting = created_variables ? make_trace() : first;
  if (created_variables) {
    throw InvalidArgumentError(options.name,
                               ": it creates a variable every time that it runs, but a traced function would keep "
                               "using the first. Create the variable outside, or only on the first call");
  }
  state_->traces.insert(key, lasting);
  return first;
}

Explanation TraceCache::explain() const {
  Explanation merged;
  for (const auto& trace : state_->traces.values()) {
    const Explanation one = trace->function.explain();
    merged.plans.insert(merged.plans.end(), one.plans.begin(), one.plans.end());
    for (const std::string& op : one.fallback_ops) {
      if (std::ranges::count(merged.fallback_ops, op) == 0) merged.fallback_ops.push_back(op);
    }
  }
  return merged;
}

int TraceCache::tracing_count() const { return state_->count; }

}  // namespace tfcpp::detail
