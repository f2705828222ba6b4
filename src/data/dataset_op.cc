#include "data/dataset_op.h"

#include <mutex>

#include "core/immortal.h"
#include "core/proto/data.pb.h"
#include "core/schema.h"
#include "core/settings.h"
#include "core/thread_state.h"
#include "dispatch/trace.h"
#include "ops/random_streams.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/distribute/distribute.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::data {
namespace {

/// Runs `callback` as ordinary eager code, whichever thread calls it and whatever scopes that one has open.
Tensor eager_token(runtime::Callback callback) {
  return runtime::callback_token(
      [callback = std::move(callback), backend = thread_state().backend](std::vector<Tensor> arguments) {
        const Scope eager = eager_scope();
        const Scope chosen = use_backend(backend);
        return callback(std::move(arguments));
      });
}

/// The engine runs the trace, on the variables and tables themselves. Only symbolic captures pass through the op.
Callee called_back(const ConcreteFunction& traced, const ElementSpec& input, const ElementSpec& result) {
  std::vector<DType> types = component_types(input);
  const auto own = std::ssize(types);
  std::vector<Tensor> passed;
  std::vector<Tensor> bound = traced.captured_inputs();
  for (Tensor& tensor : bound) {
    if (tensor.is_symbolic()) types.push_back(passed.emplace_back(std::exchange(tensor, {})).dtype());
  }
  const ConcreteFunction body(std::static_pointer_cast<const graph::FunctionGraph>(FunctionRef(traced).body), {});
  passed.push_back(eager_token([body, bound, own](std::vector<Tensor> arguments) {
    for (std::size_t i = 0; i < bound.size(); ++i) {
      if (bound[i].defined()) arguments.insert(arguments.begin() + own + i, bound[i]);
    }
    return body(arguments);
  }));
  return {calling_back(types, component_types(result)), passed, result};
}

}  // namespace

bool in_graph() {
  const auto& graph = thread_state().context.graph;
  return graph && graph->enclosing_graph() != nullptr;
}

Attrs with_outputs(const ElementSpec& spec, Attrs attrs) {
  std::vector<DType> types;
  std::vector<Shape> shapes;
  for (const auto& [shape, dtype] : component_specs(spec)) {
    types.push_back(dtype);
    shapes.push_back(in_graph() ? shape : Shape::unknown());
  }
  if (types.empty()) throw InvalidArgumentError("Expected a dataset's element to hold a tensor, got ", spec);
  attrs.set("output_types", types);
  attrs.set("output_shapes", shapes);
  return attrs;
}

std::vector<Tensor> run_op(std::string_view op, const std::vector<std::vector<Tensor>>& inputs, const ElementSpec& spec,
                           const Attrs& attrs) {
  const OpDef& def = schema::get(op);
  Attrs complete = attrs;
  // Some ops have no need of these two.
  for (const auto& [name, value] : with_outputs(spec)) {
    if (def.find_attr(name) != nullptr) complete.set(name, value);
  }
  std::vector<Tensor> flat;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (def.inputs[i].is_list()) def.imply_list_attr(def.inputs[i], inputs[i], complete);
    flat.insert(flat.end(), inputs[i].begin(), inputs[i].end());
  }
  return execute(op, flat, complete);
}

Dataset make_dataset(std::string_view op, const std::vector<std::vector<Tensor>>& inputs, const ElementSpec& spec,
                     const Attrs& attrs) {
  return {run_op(op, inputs, spec, attrs)[0], spec};
}

std::vector<Tensor> with_shapes(std::vector<Tensor> components, const ElementSpec& spec) {
  const std::vector<TensorSpec> specs = component_specs(spec);
  for (std::size_t i = 0; i < components.size(); ++i) components[i].set_shape(specs[i].shape);
  return components;
}

Callee trace_callee(const ElementFunction& function, const ElementSpec& input, const std::string& name) {
  ElementSpec result(Kind::tuple);
  const auto body = [&](const std::vector<Tensor>& placeholders) {
    FlatElement returned = function({input, placeholders});
    result = returned.spec;
    return returned.components;
  };
  const ConcreteFunction traced(body, component_specs(input), "Dataset_" + name);
  if (traced.output_specs().empty()) throw InvalidArgumentError(name, ": expected the function to return a tensor");
  return in_graph() ? Callee{traced, traced.captured_inputs(), result} : called_back(traced, input, result);
}

FunctionRef calling_back(const std::vector<DType>& arguments, const std::vector<DType>& results) {
  struct Functions {
    std::mutex mutex;
    std::map<std::pair<std::vector<DType>, std::vector<DType>>, FunctionRef> by_types;
  };
  static const Immortal<Functions> functions;
  const std::scoped_lock lock(functions->mutex);
  FunctionRef& function = functions->by_types[{arguments, results}];
  if (function.body) return function;

  const Scope outside = eager_scope();
  std::vector<TensorSpec> specs(arguments.size() + 1, {Shape::unknown(), int64});
  for (std::size_t i = 0; i < arguments.size(); ++i) specs[i].dtype = arguments[i];
  const auto body = [&](const auto& inputs) {
    return execute(runtime::callback_op().name, inputs, {{"Tout", results}});
  };
  return function = ConcreteFunction(body, specs, "callback");
}

Dataset generate(const Dataset& input, const std::function<runtime::Callback(std::vector<Tensor>)>& start,
                 const ElementSpec& spec) {
  // GeneratorDataset would call back on a pool's thread. A map over the token does so on the thread that asks.
  const Tensor token = eager_token([start, spec](std::vector<Tensor> element) {
    const Dataset tokens = Dataset::from_tensors(eager_token(start(std::move(element)))).repeat();
    const Attrs attrs{{"f", calling_back({}, component_types(spec))},
                      {"use_inter_op_parallelism", false},
                      {"preserve_cardinality", false}};
    return std::vector{make_dataset("MapDataset", {{tokens.variant_tensor()}, {}}, spec, attrs).variant_tensor()};
  });
  return make_dataset("FlatMapDataset", {{input.variant_tensor()}, {token}}, spec,
                      {{"f", calling_back(component_types(input.element_spec()), {variant})}});
}

Tensor count_tensor(const Operand& count, std::string_view what) {
  const Tensor tensor = count.to_tensor(int64);
  if (!is_integer(tensor.dtype()) || tensor.rank() > 0)
    throw InvalidArgumentError("Expected ", what, " to be one integer, got ", tensor.spec());
  return cast(tensor, int64);
}

Tensor parallelism_tensor(std::int64_t num_parallel_calls) {
  if (num_parallel_calls <= 0 && num_parallel_calls != AUTOTUNE)
    throw InvalidArgumentError("Expected num_parallel_calls to be positive or AUTOTUNE, got ", num_parallel_calls);
  return constant(num_parallel_calls == AUTOTUNE ? settings::take_threads() : num_parallel_calls);
}

Tensor flag_tensor(bool flag) { return Literal(flag).to_tensor(); }

const char* order_attr(bool deterministic) { return deterministic ? "true" : "false"; }

std::vector<Tensor> seed_tensors(std::optional<std::int64_t> seed) {
  // Ranks must agree on the order of the data that they divide.
  const random::Seeds seeds = random::stateful_seeds(seed ? seed : distribute::draw_shared_seed());
  return {Literal(seeds.global).to_tensor(), Literal(seeds.op).to_tensor()};
}

Tensor prepared_to_run(const Dataset& dataset) {
  proto::DatasetOptions options;
  // Rewriting costs milliseconds for each pass, cannot see into a callback, and would run generators ahead unasked.
  options.mutable_optimization_options()->set_apply_default_optimizations(false);
  options.mutable_autotune_options()->set_enabled(false);
  // A callback that waited for the shared pool while it occupied that pool would wait for ever.
  options.mutable_threading_options()->set_private_threadpool_size(settings::take_threads());
  return make_dataset("OptionsDataset", {{dataset.variant_tensor()}}, dataset.element_spec(),
                      {{"serialized_options", options.SerializeAsString()}})
      .variant_tensor();
}

}  // namespace tfcpp::data
