// A custom gradient is an IdentityN of the results and the arguments, whose gradient skips from the one to the other.
// In a graph the gradient function is traced and becomes an attribute, so it survives replays, export and import.
#include "tfcpp/autodiff/custom_gradient.h"

#include "autodiff/backward.h"
#include "autodiff/rule.h"
#include "core/schema.h"
#include "core/thread_state.h"
#include "dispatch/replay.h"
#include "dispatch/trace.h"
#include "graph/saved_gradient.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/execute.h"

namespace tfcpp {
namespace {

using Flat = std::vector<Tensor>;

// Its parameters are the gradients of the node's first outputs, and then the node's last inputs.
constexpr const char* kFunctionAttr = "_custom_gradient";
constexpr const char* kResultCountAttr = "_custom_gradient_results";
// For each of its results, the input whose gradient that is.
constexpr const char* kInputsAttr = "_custom_gradient_inputs";

Flat mark_in_graph(const Flat& results, const Flat& sources, const RecordedOp::Backward& backward) {
  std::vector<std::int64_t> positions;
  const auto body = [&](const Flat& upstream) {
    Flat defined;
    for (auto position = std::ssize(results); const Tensor& gradient : backward(upstream)) {
      if (gradient.defined()) {
        defined.push_back(gradient);
        positions.push_back(position);
      }
      ++position;
    }
    return defined;
  };
  const ConcreteFunction traced =
      trace(body, parameters_like(results), {.name = "custom_gradient", .captures_floats = true});
  Flat inputs = results;
  for (const Flat& more : {sources, traced.captured_inputs()}) inputs.insert(inputs.end(), more.begin(), more.end());
  Flat outputs = execute("IdentityN", inputs,
                         {{kFunctionAttr, traced}, {kResultCountAttr, results.size()}, {kInputsAttr, positions}});
  outputs.resize(results.size());
  return outputs;
}

Flat mark_on_tapes(const Flat& results, const Flat& sources, const RecordedOp::Backward& backward) {
  // New identities, which the ops inside the function did not produce.
  Flat outputs;
  for (const Tensor& result : results) outputs.emplace_back(result.dtype(), result.shape(), result.buffer());
  for (const auto& tape : thread_state().context.tapes)
    tape->record(schema::get("IdentityN"), {}, sources, outputs, backward);
  return outputs;
}

/// The gradients of an IdentityN that Python's `tf.custom_gradient` made.
Flat saved_gradients(autodiff::S s) {
  const AttrValue* attr = s.attrs.find(graph::kSavedGradientAttr);
  const auto* saved =
      attr == nullptr ? nullptr : dynamic_cast<const graph::SavedGradient*>(attr->get<FunctionRef>().body.get());
  if (saved == nullptr) {
    throw NotFoundError(
        "it was not saved. Only a saved_model.pb that TensorFlow 2 wrote with experimental_custom_gradients=True "
        "holds its function");
  }
  const graph::FunctionGraph& function = saved->function();
  const graph::GradientDefinition& definition = saved->definition();
  const std::size_t upstream = function.parameters().size() - definition.captures.size();
  const auto is_input = [&](std::size_t target) { return target < upstream; };
  if (upstream > s.op.inputs.size() || function.results().size() != definition.targets.size() ||
      !std::ranges::all_of(definition.targets, is_input))
    throw DataLossError("its function does not fit its node");
  Flat inputs;
  for (std::size_t i = 0; i < upstream; ++i) {
    // Those for the arguments are never read, so they need no zeros.
    const graph::Output* parameter = function.parameters()[i];
    const bool is_read = !parameter->consumers.empty() || std::ranges::count(function.results(), parameter) > 0;
    inputs.push_back(is_read ? s.grad(i) : s.in(i));
  }
  for (const auto& capture : definition.captures) {
    // The backward half of a traced branch or loop can use only what its forward half has.
    if (capture.value.defined() && capture.value.dtype() == resource && definition.in_control_flow &&
        !executing_eagerly())
      throw UnimplementedError(
          "it reads a variable inside a branch or a loop, so it needs a tape outside tf::function");
    inputs.push_back(capture.value.defined() ? capture.value : s.in(capture.input));
  }

  Flat gradients(s.op.inputs.size());
  for (std::size_t i = 0; const Tensor& gradient : replay(function, inputs))
    gradients[definition.targets[i++]] = gradient;
  return gradients;
}

}  // namespace

Flat detail::call_with_custom_gradient(const Flat& arguments, const std::function<CustomCall()>& call) {
  if (executing_eagerly() && !Tape::any_recording()) return call().results;
  const auto watcher = Tape::start(true);
  const Scope finishing([&] { watcher->finish(); });
  const CustomCall custom = call();
  const std::vector<Variable> variables = autodiff::variables_of(*watcher);
  if (!variables.empty() && !custom.takes_variables) {
    throw InvalidArgumentError("custom_gradient: the function reads the variable '", variables[0].name(),
                               "', so its gradient function must also take a const std::vector<tf::Variable>&");
  }
  Flat sources = arguments;
  for (const Variable& variable : variables) sources.push_back(variable.value());

  const auto backward = [gradient = custom.gradient, variables, sources](const Flat& upstream) {
    return autodiff::checked_gradients(gradient(upstream, variables), sources, "custom_gradient");
  };
  return (executing_eagerly() ? mark_on_tapes : mark_in_graph)(custom.results, sources, backward);
}

Flat autodiff::identity_n_gradients(S s) {
  if (const AttrValue* type = s.attrs.find(graph::kGradientTypeAttr)) {
    return detail::explaining("Cannot use the custom gradient", type->get<std::string>(graph::kGradientTypeAttr),
                              [&] { return saved_gradients(s); });
  }
  if (s.attrs.find(kFunctionAttr) == nullptr) return {s.output_gradients.begin(), s.output_gradients.end()};
  const auto& function = graph::FunctionGraph::of(s.attr<FunctionRef>(kFunctionAttr));
  const auto results = static_cast<std::size_t>(s.attr<std::int64_t>(kResultCountAttr));
  const std::size_t captures = function.parameters().size() - results;
  if (results > function.parameters().size() || results + captures > s.op.inputs.size())
    throw InvalidArgumentError("IdentityN: its custom gradient function does not fit its inputs");
  Flat inputs;
  for (std::size_t i = 0; i < results; ++i) inputs.push_back(s.grad(i));
  inputs.insert(inputs.end(), s.op.inputs.end() - captures, s.op.inputs.end());

  Flat gradients(s.op.inputs.size());
  for (std::size_t i = 0; const Tensor& gradient : replay(function, inputs)) {
    const auto& targets = s.attr<std::vector<std::int64_t>>(kInputsAttr);
    if (i >= targets.size() || targets[i] < 0 || targets[i] >= std::ssize(gradients))
      throw InvalidArgumentError("IdentityN: result ", i, " of its custom gradient function is for none of its inputs");
    gradients[targets[i++]] = gradient;
  }
  return gradients;
}

}  // namespace tfcpp
