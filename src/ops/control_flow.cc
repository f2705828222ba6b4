#include "tfcpp/ops/control_flow.h"

#include "dispatch/replay.h"
#include "dispatch/trace.h"
#include "ops/arguments.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"

namespace tfcpp {
namespace {

using detail::Flat;
using detail::FlatFunction;

Tensor as_flag(const Tensor& tensor, const char* what) {
  if (tensor.dtype() != bool_ || (tensor.shape().is_fully_defined() && tensor.size() != 1)) {
    throw InvalidArgumentError("Expected ", what, " to be one bool, got ", tensor.spec());
  }
  return tensor.rank() == 0 ? tensor : reshape(tensor, Shape());
}

/// What either of two functions captures. An op passes one list to both.
Flat all_captured(const ConcreteFunction& a, const ConcreteFunction& b) {
  Flat captured = a.captured_inputs();
  for (const Tensor& tensor : b.captured_inputs()) {
    if (std::ranges::count(captured, tensor.id(), &Tensor::id) == 0) captured.push_back(tensor);
  }
  return captured;
}

/// `function` with `captured` as further parameters, which a loop's body also returns.
ConcreteFunction taking(const ConcreteFunction& function, std::vector<Parameter> parameters, const Flat& captured,
                        const char* name, bool returns_them = false) {
  const auto own = std::ssize(parameters);
  std::ranges::copy(parameters_like(captured), std::back_inserter(parameters));
  const auto body = [&](const Flat& all) {
    Flat inputs(all.begin(), all.begin() + own);
    for (const Tensor& tensor : function.captured_inputs())
      inputs.push_back(all[own + (std::ranges::find(captured, tensor.id(), &Tensor::id) - captured.begin())]);
    Flat results = replay(function.graph(), inputs);
    if (returns_them) results.insert(results.end(), all.begin() + own, all.end());
    return results;
  };
  return trace(body, parameters, {.name = name});
}

void check_iteration(const std::vector<Parameter>& variables, const std::vector<TensorSpec>& after) {
  if (after.size() != variables.size())
    throw InvalidArgumentError("while_loop: expected the body to return ", variables.size(), " tensors, got ",
                               after.size());
  for (std::size_t i = 0; i < after.size(); ++i) {
    const TensorSpec& before = variables[i].spec;
    if (after[i].dtype == before.dtype && common_shape(before.shape, after[i].shape) == before.shape) continue;
    throw InvalidArgumentError("while_loop: variable ", i, " enters as ", before, " but becomes ", after[i],
                               ". If its shape changes, give shape_invariants");
  }
}

Flat add_while(const FlatFunction& cond, const FlatFunction& body, Flat inputs, const WhileLoopOptions& options) {
  std::vector<Parameter> variables = parameters_like(inputs);
  for (std::size_t i = 0; i < options.shape_invariants.size(); ++i)
    variables[i].spec.shape = options.shape_invariants[i];
  std::vector<TensorSpec> entering(inputs.size());
  std::ranges::transform(inputs, entering.begin(), &Tensor::spec);
  check_iteration(variables, entering);

  const ConcreteFunction traced_cond = trace(cond, variables, {.name = "while_cond"});
  const ConcreteFunction traced_body = trace(body, variables, {.name = "while_body", .captures_floats = true});
  check_iteration(variables, traced_body.output_specs());
  const Flat captured = all_captured(traced_body, traced_cond);
  const ConcreteFunction full_cond = taking(traced_cond, variables, captured, "while_cond");
  const ConcreteFunction full_body = taking(traced_body, variables, captured, "while_body", true);

  inputs.insert(inputs.end(), captured.begin(), captured.end());
  std::vector<Shape> shapes;
  for (const TensorSpec& spec : full_body.input_specs()) shapes.push_back(spec.shape);
  const bool stateful = full_cond.graph().is_stateful() || full_body.graph().is_stateful();
  Flat outputs = execute(stateful ? "While" : "StatelessWhile", inputs,
                         {{"cond", full_cond}, {"body", full_body}, {"output_shapes", shapes}},
                         {options.name.empty() ? "while" : options.name});
  outputs.resize(variables.size());
  return outputs;
}

}  // namespace

Flat detail::cond(const Tensor& pred, const FlatFunction& true_fn, const FlatFunction& false_fn,
                  const NameOptions& options) {
  const Tensor flag = as_flag(pred, "cond's predicate");
  if (executing_eagerly()) return flag.item<bool>() ? true_fn({}) : false_fn({});

  const ConcreteFunction if_true = trace(true_fn, {}, {.name = "cond_true", .captures_floats = true});
  const ConcreteFunction if_false = trace(false_fn, {}, {.name = "cond_false", .captures_floats = true});
  const std::vector<TensorSpec> true_specs = if_true.output_specs();
  const std::vector<TensorSpec> false_specs = if_false.output_specs();
  if (!std::ranges::equal(true_specs, false_specs, {}, &TensorSpec::dtype, &TensorSpec::dtype)) {
    throw InvalidArgumentError("cond: expected the branches to return the same dtypes, got ", join(true_specs), " and ",
                               join(false_specs));
  }
  std::vector<DType> types;
  std::vector<Shape> shapes;
  for (std::size_t i = 0; i < true_specs.size(); ++i) {
    types.push_back(true_specs[i].dtype);
    shapes.push_back(common_shape(true_specs[i].shape, false_specs[i].shape));
  }

  Flat inputs = all_captured(if_true, if_false);
  const Attrs attrs{{"then_branch", taking(if_true, {}, inputs, "cond_true")},
                    {"else_branch", taking(if_false, {}, inputs, "cond_false")},
                    {"Tout", types},
                    {"output_shapes", shapes}};
  inputs.insert(inputs.begin(), flag);
  const bool stateful = if_true.graph().is_stateful() || if_false.graph().is_stateful();
  return execute(stateful ? "If" : "StatelessIf", inputs, attrs, {options.name.empty() ? "cond" : options.name});
}

Flat detail::while_loop(const FlatFunction& cond, const FlatFunction& body, Flat variables,
                        const WhileLoopOptions& options) {
  if (!options.shape_invariants.empty() && options.shape_invariants.size() != variables.size()) {
    throw InvalidArgumentError("while_loop: expected a shape invariant for each of ", variables.size(),
                               " tensors, got ", options.shape_invariants.size());
  }
  const FlatFunction verdict = [&](const Flat& values) {
    return Flat{as_flag(cond(values).at(0), "while_loop's condition")};
  };
  if (options.maximum_iterations) {
    // The iterations that are left become one more variable.
    WhileLoopOptions unlimited{.shape_invariants = options.shape_invariants, .name = options.name};
    if (!unlimited.shape_invariants.empty()) unlimited.shape_invariants.emplace_back();
    const auto own = [](const Flat& values) { return Flat(values.begin(), values.end() - 1); };
    const auto counted = [&](const Flat& values) {
      Flat next = body(own(values));
      next.push_back(values.back() - 1);
      return next;
    };
    variables.push_back(options.maximum_iterations->to_tensor());
    return own(while_loop([&](const Flat& values) { return Flat{(values.back() > 0) & verdict(own(values))[0]}; },
                          counted, variables, unlimited));
  }
  if (!executing_eagerly()) return add_while(verdict, body, std::move(variables), options);
  while (verdict(variables)[0].item<bool>()) variables = body(variables);
  return variables;
}

}  // namespace tfcpp
