// The gradient of a branch is a branch, and that of a loop is a loop. Each makes the forward node also return the
// residuals of its functions.
#include "tfcpp/ops/control_flow.h"

#include "autodiff/backward.h"
#include "autodiff/rule.h"
#include "autodiff/split_function.h"
#include "core/schema.h"
#include "core/thread_state.h"
#include "dispatch/replay.h"
#include "ops/arguments.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::autodiff {
namespace {

using detail::Flat;
using graph::FunctionGraph;

/// The forward op as it is now. Another gradient may have extended it since it was recorded.
graph::Node& forward_node(const GradientContext& context) {
  if (!context.outputs[0].is_symbolic())
    throw UnimplementedError("A raw If or While op that ran eagerly has no gradient. Use tf::cond or tf::while_loop");
  return *graph::output_of(context.outputs[0]).node;
}

const FunctionGraph& function_of(const GradientContext& context, const char* attr) {
  return FunctionGraph::of(context.attrs.get<FunctionRef>(attr));
}

/// Changes the node, tells the tapes that recorded it, and returns its new outputs.
Flat extend(graph::Node& node, std::span<graph::Output* const> more_inputs, const Attrs& attrs) {
  const auto old_outputs = std::ssize(node.outputs);
  node.graph->extend(node, more_inputs, attrs);
  const Flat inputs = node.operation().inputs();
  const Flat outputs = node.operation().outputs();
  for (const auto& tape : thread_state().context.tapes)
    tape->amend({node.op, node.attrs, {inputs.begin(), inputs.end()}, {outputs.begin(), outputs.end()}});
  return {outputs.begin() + old_outputs, outputs.end()};
}

/// The types and shapes of the node's outputs, followed by `more`.
Attrs output_attrs(const graph::Node& node, const char* types_attr, const std::vector<TensorSpec>& more) {
  std::vector<DType> types;
  std::vector<Shape> shapes;
  const auto add = [&](const TensorSpec& spec) {
    types.push_back(spec.dtype);
    shapes.push_back(spec.shape);
  };
  for (const graph::Output& output : node.outputs) add(output.spec);
  std::ranges::for_each(more, add);
  return {{types_attr, types}, {"output_shapes", shapes}};
}

/// What a branch returns for a residual of the other one.
Tensor unused_residual(const TensorSpec& spec) {
  if (spec.dtype == variant) return raw_ops::EmptyTensorList(index_scalar(-1), index_scalar(-1), float32);
  Dims dims = spec.shape.dims();
  for (std::int64_t& dim : dims) dim = std::max<std::int64_t>(dim, 0);
  return zeros(Shape(dims), {spec.dtype});
}

/// Spreads the gradients of the inputs at `positions` over all of an op's inputs.
Flat scattered(const GradientContext& context, const std::vector<std::size_t>& positions,
               std::span<const Tensor> gradients, std::size_t first_input) {
  Flat spread(context.inputs.size());
  for (std::size_t i = 0; i < positions.size(); ++i) spread[first_input + positions[i]] = gradients[i];
  return spread;
}

/// The loop variables that both depend on a wanted input and affect an output that has a gradient.
std::vector<std::size_t> active_variables(const GradientContext& context, const FunctionGraph& body) {
  const auto depends = dependencies(body);
  std::vector<bool> varied = context.wanted;
  std::vector<bool> useful;
  useful.reserve(context.output_gradients.size());
  for (const Tensor& gradient : context.output_gradients) useful.push_back(gradient.defined());
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t result = 0; result < varied.size(); ++result) {
      for (std::size_t parameter = 0; parameter < varied.size(); ++parameter) {
        if (!depends[result][parameter]) continue;
        if (varied[parameter] && !varied[result]) changed = varied[result] = true;
        if (useful[result] && !useful[parameter]) changed = useful[parameter] = true;
      }
    }
  }
  std::vector<std::size_t> active;
  for (std::size_t i = 0; i < varied.size(); ++i) {
    if (varied[i] && useful[i]) active.push_back(i);
  }
  return active;
}

bool is_invariant(const FunctionGraph& body, std::size_t variable) {
  const graph::Output* result = body.results()[variable];
  while (result->node->is("Identity")) result = result->node->inputs[0];
  return result == body.parameters()[variable];
}

/// Makes the loop count its iterations and stack its residuals. Returns the count, and a list for each residual.
Flat keep_residuals(graph::Node& node, const FunctionGraph& condition, const SplitFunction& split,
                    std::vector<Parameter> parameters) {
  const auto own = std::ssize(parameters);
  graph::GraphData& data = *node.graph;
  graph::Output* unbounded = &data.resolve(index_scalar(-1));
  std::vector<graph::Output*> initial{&data.resolve(index_scalar(0))};
  for (const TensorSpec& residual : split.residual_specs()) {
    const graph::NodeSpec list{.op = &schema::get("EmptyTensorList"),
                               .name = data.unused_name(node.name + "/residuals"),
                               .attrs = {{"element_dtype", residual.dtype}},
                               .inputs = {unbounded, unbounded}};
    initial.push_back(&data.add_node(list).outputs[0]);
  }
  std::vector<TensorSpec> added;
  for (const graph::Output* output : initial) parameters.push_back({added.emplace_back(output->spec)});

  const auto body = [&](const Flat& variables) {
    Flat results = split.forward(std::span(variables).first(own));
    results.insert(results.begin() + own, variables[own] + 1);
    for (auto i = own + 1; i < std::ssize(results); ++i)
      results[i] = raw_ops::TensorListPushBack(variables[i], results[i]);
    return results;
  };
  Attrs attrs = output_attrs(node, "T", added);
  attrs.set("body", trace(body, parameters, {.name = "while_body"}));
  attrs.set("cond", trace([&](const Flat& variables) { return replay(condition, std::span(variables).first(own)); },
                          parameters, {.name = "while_cond"}));
  return extend(node, initial, attrs);
}

}  // namespace

std::vector<Tensor> if_gradient(const GradientContext& context) {
  graph::Node& node = forward_node(context);
  const auto inputs = std::span(context.inputs).subspan(1);
  const std::array branches{&function_of(context, "then_branch"), &function_of(context, "else_branch")};
  const std::array depends{dependencies(*branches[0]), dependencies(*branches[1])};

  SplitFunction::Request request{parameters_like(inputs), {}, {}, std::vector(inputs.size(), true)};
  Flat arriving;
  for (std::size_t i = 0; i < context.outputs.size(); ++i) {
    if (!context.output_gradients[i].defined()) continue;
    request.targets.push_back(i);
    arriving.push_back(context.output_gradients[i]);
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto reaches = [&](std::size_t target) { return depends[0][target][i] || depends[1][target][i]; };
    if (context.wanted[i + 1] && std::ranges::any_of(request.targets, reaches)) request.sources.push_back(i);
  }
  if (request.sources.empty()) return Flat(context.inputs.size());

  const std::array splits{SplitFunction(*branches[0], request), SplitFunction(*branches[1], request)};
  const auto then_count = std::ssize(splits[0].residual_specs());
  std::vector<TensorSpec> added = splits[0].residual_specs();
  added.insert(added.end(), splits[1].residual_specs().begin(), splits[1].residual_specs().end());
  Attrs attrs = output_attrs(node, "Tout", added);
  for (const int taken : {0, 1}) {
    const auto forward = [&](const Flat& parameters) {
      Flat results = splits[taken].forward(parameters);
      Flat fillers;
      std::ranges::transform(splits[1 - taken].residual_specs(), std::back_inserter(fillers), unused_residual);
      results.insert(taken == 0 ? results.end() : results.begin() + std::ssize(context.outputs), fillers.begin(),
                     fillers.end());
      return results;
    };
    attrs.set(taken == 0 ? "then_branch" : "else_branch",
              trace(forward, request.parameters, {.name = taken == 0 ? "cond_true" : "cond_false"}));
  }
  const Flat residuals = extend(node, {}, attrs);

  const Flat gradients = detail::cond(
      context.inputs[0], [&](const Flat&) { return splits[0].backward(arriving, inputs, residuals); },
      [&](const Flat&) { return splits[1].backward(arriving, inputs, std::span(residuals).subspan(then_count)); }, {});
  return scattered(context, request.sources, gradients, 1);
}

std::vector<Tensor> while_gradient(const GradientContext& context) {
  graph::Node& node = forward_node(context);
  const FunctionGraph& body = function_of(context, "body");
  const std::vector<std::size_t> active = active_variables(context, body);
  if (active.empty()) return Flat(context.inputs.size());

  SplitFunction::Request request{parameters_like(context.inputs), active, active, {}};
  for (std::size_t i = 0; i < context.inputs.size(); ++i) {
    request.is_available.push_back(is_invariant(body, i));
    if (!request.is_available.back()) request.parameters[i].spec.shape = body.parameters()[i]->spec.shape;
  }
  const SplitFunction split(body, request);

  // The backward loop's variables: the iterations left, the lists of residuals, and the gradients.
  Flat variables = keep_residuals(node, function_of(context, "cond"), split, request.parameters);
  const auto first_gradient = std::ssize(variables);
  WhileLoopOptions options{.shape_invariants = std::vector<Shape>(variables.size())};
  for (const std::size_t i : active) {
    const Parameter& parameter = request.parameters[i];
    const Tensor& like = request.is_available[i] ? context.inputs[i] : context.outputs[i];
    variables.push_back(context.output_gradients[i].defined() ? context.output_gradients[i] : zero_gradient(like));
    variables.back().set_shape(
        options.shape_invariants.emplace_back(parameter.variable.value_or(parameter.spec).shape));
  }

  const auto step_back = [&](Flat values) {
    Flat residuals;
    for (const TensorSpec& spec : split.residual_specs()) {
      Tensor& list = values[1 + residuals.size()];
      const auto [rest, last] = raw_ops::TensorListPopBack(list, partial_shape(spec.shape), spec.dtype);
      list = rest;
      residuals.emplace_back(last).set_shape(spec.shape);
    }
    values[0] -= 1;
    std::ranges::copy(split.backward({values.begin() + first_gradient, values.end()}, context.inputs, residuals),
                      values.begin() + first_gradient);
    for (std::size_t i = 0; i < values.size(); ++i) values[i].set_shape(options.shape_invariants[i]);
    return values;
  };
  variables = detail::while_loop([](const Flat& values) { return Flat{values[0] > 0}; }, step_back, variables, options);
  return scattered(context, active, std::span(variables).subspan(first_gradient), 0);
}

}  // namespace tfcpp::autodiff
