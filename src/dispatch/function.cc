#include "tfcpp/dispatch/function.h"

#include <atomic>
#include <mutex>

#include "core/cache_key.h"
#include "core/lru_cache.h"
#include "core/variable_storage.h"
#include "dispatch/trace.h"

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
  // A graph's variable is only ever inlined, never a part of a kept trace's key.
  const VariableStorage* storage = VariableStorage::of(variable.handle());
  append_key(others, storage != nullptr ? storage->id() : 0);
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
  std::vector<Parameter> parameters = parameters_like(arguments.tensors);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!options.input_signature.empty()) parameters[i].spec = options.input_signature[i];
    if (!arguments.tensors[i].is_symbolic()) parameters[i].argument = arguments.tensors[i];
  }
  bool created_variables = false;
  const auto make_trace = [&] {
    std::any structure;
    ConcreteFunction function = trace([&](const auto& placeholders) { return tracer(placeholders, structure); },
                                      parameters, {.name = options.name, .created_variables = &created_variables});
    ++state_->count;
    return std::make_shared<const Trace>(std::move(function), std::move(structure));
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
  for (const auto& trace : state_->traces.values()) trace->function.graph().explain(merged);
  return merged;
}

int TraceCache::tracing_count() const { return state_->count; }

}  // namespace tfcpp::detail
