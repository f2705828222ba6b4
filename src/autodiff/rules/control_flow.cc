// The gradient of a branch is a branch, and that of a loop is a loop. Each makes the forward node also return the
// residuals of its functions.
#include "tfcpp/ops/control_flow.h"

#include "autodiff/backward.h"
#include "autodiff/formulas.h"
#include "autodiff/split_function.h"
#include "core/schema.h"
#include "core/thread_state.h"
#include "dispatch/replay.h"

namespace tfcpp::autodiff {
namespace {

using detail::Flat;
using graph::FunctionGraph;

/// The forward op as it is now. Another gradient may have extended it since it was recorded.
graph::Node& forward_node(const GradientContext& context) { return *graph::output_of(context.outputs[0]).node; }

const FunctionGraph& function_of(const GradientContext& context, const char* attr) {
  return FunctionGraph::of(context.attrs.get<FunctionRef>(attr));
}

/// Changes the node, tells the tapes that recorded it, and returns its new outputs.
Flat extend(graph::Node& node, std::span<graph::Output* const> more_inputs, const Attrs& attrs) {
  const auto old_outputs = std::ssize(node.outputs);
  node.graph->extend(node, more_inputs, attrs);
  const RecordedOp extended = as_recorded(node);
  for (const auto& tape : thread_state().context.tapes) tape->amend(extended);
  return {extended.outputs.begin() + old_outputs, extended.outputs.end()};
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
  Attrs attrs{{types_attr, types}};
  if (node.op->find_attr("output_shapes") != nullptr) attrs.set("output_shapes", shapes);
  return attrs;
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

/// The functions of an If, a Case or a call, of which the op runs one.
class Branches {
 public:
  Branches(const Attrs& attrs, std::span<const Tensor> inputs) : is_case_(attrs.find("branches") != nullptr) {
    if (attrs.find("f") == nullptr) selector_ = inputs[0];
    arguments = inputs.subspan(selector_.defined() ? 1 : 0);
    if (is_case_) functions = attrs.get<std::vector<FunctionRef>>("branches");
    for (const char* name : single_attrs()) functions.push_back(attrs.get<FunctionRef>(name));
  }

  /// Gives the op other functions.
  void set_functions(Attrs& attrs, const std::vector<FunctionRef>& others) const {
    if (is_case_) attrs.set("branches", others);
    for (std::size_t i = 0; const char* name : single_attrs()) attrs.set(name, others[i++]);
  }

  /// The results of `run` for the number of the function that the op ran.
  Flat choose(const std::function<Flat(std::size_t)>& run, std::size_t first = 0) const {
    if (first + 1 == functions.size()) return run(first);
    return detail::cond(
        is_case_ ? selector_ == first : selector_, [&](const Flat&) { return run(first); },
        [&](const Flat&) { return choose(run, first + 1); }, {});
  }

  std::vector<FunctionRef> functions;
  std::span<const Tensor> arguments;

 private:
  std::vector<const char*> single_attrs() const {
    if (is_case_) return {};
    return selector_.defined() ? std::vector{"then_branch", "else_branch"} : std::vector{"f"};
  }

  bool is_case_;
  Tensor selector_;  // Undefined for a call.
};

/// Makes the op also return the residuals of every branch, and returns those of each.
std::vector<Flat> keep_residuals(graph::Node& node, const Branches& branches,
                                 const std::vector<SplitFunction>& splits) {
  const auto own = std::ssize(node.outputs);
  std::vector<TensorSpec> added;
  for (const SplitFunction& split : splits) std::ranges::copy(split.residual_specs(), std::back_inserter(added));
  std::vector<FunctionRef> functions;
  for (const SplitFunction& taken : splits) {
    const auto forward = [&](const Flat& parameters) {
      const Flat computed = taken.forward(parameters);
      Flat results(computed.begin(), computed.begin() + own);
      for (const SplitFunction& split : splits) {
        if (&split == &taken)
          results.insert(results.end(), computed.begin() + own, computed.end());
        else
          std::ranges::transform(split.residual_specs(), std::back_inserter(results), unused_residual);
      }
      return results;
    };
    functions.push_back(trace(forward, parameters_like(branches.arguments), {.name = "branch"}));
  }
  Attrs attrs = output_attrs(node, "Tout", added);
  branches.set_functions(attrs, functions);
  const Flat outputs = extend(node, {}, attrs);
  std::vector<Flat> residuals;
  for (auto next = outputs.begin(); const SplitFunction& split : splits) {
    residuals.emplace_back(next, next + std::ssize(split.residual_specs()));
    next += std::ssize(residuals.back());
  }
  return residuals;
}

Flat branch_gradient(const GradientContext& context) {
  const Branches branches(context.attrs, context.inputs);
  const std::span<const Tensor> inputs = branches.arguments;
  const std::size_t first_input = context.inputs.size() - inputs.size();
  SplitFunction::Request request{parameters_like(inputs), {}, {}, std::vector(inputs.size(), true)};
  Flat arriving;
  for (std::size_t i = 0; i < context.outputs.size(); ++i) {
    if (!context.output_gradients[i].defined()) continue;
    request.targets.push_back(i);
    arriving.push_back(context.output_gradients[i]);
  }
  std::vector<std::vector<bool>> depends;  // A row for each target in each branch.
  for (const FunctionRef& function : branches.functions) {
    const auto table = dependencies(FunctionGraph::of(function));
    for (const std::size_t target : request.targets) depends.push_back(table[target]);
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto reaches = [&](const std::vector<bool>& row) { return row[i]; };
    if (context.wanted[first_input + i] && std::ranges::any_of(depends, reaches)) request.sources.push_back(i);
  }
  if (request.sources.empty()) return {};

  std::vector<SplitFunction> splits;
  splits.reserve(branches.functions.size());
  for (const FunctionRef& function : branches.functions) splits.emplace_back(FunctionGraph::of(function), request);
  const std::vector<Flat> residuals = keep_residuals(forward_node(context), branches, splits);
  const Flat gradients =
      branches.choose([&](std::size_t i) { return splits[i].backward(arriving, inputs, residuals[i]); });
  return scattered(context, request.sources, gradients, first_input);
}

Flat while_gradient(const GradientContext& context) {
  graph::Node& node = forward_node(context);
  const FunctionGraph& body = function_of(context, "body");
  const std::vector<std::size_t> active = active_variables(context, body);
  if (active.empty()) return {};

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

/// Runs a function of an op that ran eagerly once more, op by op, so that a tape sees inside.
Flat run_again(S s, const FunctionRef& function, std::span<const Tensor> inputs) {
  if (FunctionGraph::of(function).is_stateful()) {
    throw UnimplementedError("Op ", s.type(),
                             " ran eagerly and its function has state, so it has no gradient. Open the tape inside a "
                             "tf::function, or use tf::cond and tf::while_loop");
  }
  return replay(FunctionGraph::of(function), inputs);
}

Flat branch_again(S s) {
  const Branches branches(s.attrs, s.op.inputs);
  return branches.choose([&](std::size_t i) { return run_again(s, branches.functions[i], branches.arguments); });
}

Flat loop_again(S s) {
  return detail::while_loop([&](const Flat& values) { return run_again(s, s.attr<FunctionRef>("cond"), values); },
                            [&](const Flat& values) { return run_again(s, s.attr<FunctionRef>("body"), values); },
                            {s.op.inputs.begin(), s.op.inputs.end()}, {});
}

// These take a copy of the step, because extending the node changes the tape's record of it.
Flat branch_rule(S s) { return s.out().is_symbolic() ? branch_gradient(s.context()) : differentiate(s, branch_again); }
Flat loop_rule(S s) { return s.out().is_symbolic() ? while_gradient(s.context()) : differentiate(s, loop_again); }

}  // namespace

Rules control_flow_rules() {
  Rules table{{"While", jointly(loop_rule)}, {"StatelessWhile", jointly(loop_rule)}};
  for (const char* type : {"If", "StatelessIf", "Case", "StatelessCase", "PartitionedCall", "StatefulPartitionedCall"})
    table.emplace(type, jointly(branch_rule));
  return table;
}

}  // namespace tfcpp::autodiff
