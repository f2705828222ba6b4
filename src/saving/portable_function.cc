#include "saving/portable_function.h"

#include "core/functional_ops.h"
#include "core/proto_convert.h"
#include "dispatch/replay.h"
#include "dispatch/trace.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::saving {
namespace {

using detail::Flat;
using graph::FunctionGraph;

const FunctionGraph& function_of(const graph::Node& node, const char* attr) {
  return FunctionGraph::of(node.attrs.get<FunctionRef>(attr));
}

/// `function` and all that it calls, by name.
void collect(const FunctionGraph& function, std::map<std::string, const FunctionGraph*>& functions) {
  if (!functions.emplace(function.name(), &function).second) return;
  for (const graph::Node* node : function.body()) {
    for (const FunctionRef& callee : functions_in(node->attrs)) collect(FunctionGraph::of(callee), functions);
  }
}

std::map<std::string, const FunctionGraph*> with_callees(const FunctionGraph& function) {
  std::map<std::string, const FunctionGraph*> functions;
  collect(function, functions);
  return functions;
}

/// Python's gradient takes a loop's first variable for its count of iterations, and the second for their limit.
Flat counted_loop(const graph::Node& node, const Flat& inputs, const Substitutions& substitutions) {
  constexpr int kAdded = 2;
  const FunctionGraph& body = function_of(node, "body");
  Flat variables{constant(0), constant(-1)};
  WhileLoopOptions options{.shape_invariants = std::vector<Shape>(kAdded)};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    variables.push_back(inputs[i]);
    options.shape_invariants.push_back(body.parameters()[i]->spec.shape);
  }
  const auto own = [](const Flat& all) { return Flat(all.begin() + kAdded, all.end()); };
  const auto goes_on = [&](const Flat& all) {
    return inline_portably(function_of(node, "cond"), own(all), substitutions);
  };
  const auto iterate = [&](const Flat& all) {
    Flat next{all[0] + 1, all[1]};
    for (const Tensor& result : inline_portably(body, own(all), substitutions)) {
      result.set_shape(options.shape_invariants[next.size()]);
      next.push_back(result);
    }
    return next;
  };
  return own(detail::while_loop(goes_on, iterate, variables, options));
}

/// The same function, for an op that gives it no more inputs than it had.
FunctionRef retraced(const FunctionRef& reference, const graph::Node& caller, const Substitutions& substitutions) {
  const FunctionGraph& function = FunctionGraph::of(reference);
  std::vector<Parameter> parameters;
  parameters.reserve(function.parameters().size());
  for (const graph::Output* parameter : function.parameters())
    parameters.push_back({parameter->spec, parameter->variable});
  const auto body = [&](const Flat& inputs) { return inline_portably(function, inputs, substitutions); };
  const ConcreteFunction copy = trace(body, parameters, {.name = function.name()});
  if (!copy.captured_inputs().empty())
    throw UnimplementedError("Cannot save an asset's path that is used inside a function of ", caller.op->name);
  return copy;
}

Flat call_portably(const graph::Node& node, const Flat& inputs, const Substitutions& substitutions) {
  if (is_loop_op(node.op->name)) return counted_loop(node, inputs, substitutions);
  if (is_call_op(node.op->name)) return inline_portably(function_of(node, "f"), inputs, substitutions);
  if (is_branch_op(node.op->name) && inputs[0].dtype() == bool_) {
    const auto branch = [&](const char* attr) {
      return [&, attr](const Flat&) {
        return inline_portably(function_of(node, attr), {inputs.begin() + 1, inputs.end()}, substitutions);
      };
    };
    return detail::cond(inputs[0], branch("then_branch"), branch("else_branch"), {});
  }
  Attrs attrs = node.attrs;
  for (const auto& [name, value] : node.attrs) {
    if (const auto* one = value.get_if<FunctionRef>()) attrs.set(name, retraced(*one, node, substitutions));
    if (const auto* many = value.get_if<std::vector<FunctionRef>>()) {
      std::vector<FunctionRef> copies = *many;
      for (FunctionRef& copy : copies) copy = retraced(copy, node, substitutions);
      attrs.set(name, copies);
    }
  }
  return execute(node.op->name, inputs, attrs);
}

void describe_variable(const graph::Output& handle, proto::OpDef::ArgDef& argument) {
  if (!handle.variable) return;
  argument.clear_handle_data();
  auto& data = *argument.add_handle_data();
  data.set_dtype(to_proto(handle.variable->dtype));
  *data.mutable_shape() = to_proto(handle.variable->shape);
}

void add_shapes(const FunctionGraph& function, proto::FunctionDef& definition) {
  proto::OpDef& signature = *definition.mutable_signature();
  for (int i = 0; i < signature.input_arg_size(); ++i)
    describe_variable(*function.parameters()[i], *signature.mutable_input_arg(i));
  for (int i = 0; i < signature.output_arg_size(); ++i)
    describe_variable(*function.results()[i], *signature.mutable_output_arg(i));
  for (int i = 0; i < definition.node_def_size(); ++i) {
    std::vector<Shape> shapes;
    for (const graph::Output& output : function.body()[i]->outputs) shapes.push_back(output.spec.shape);
    (*definition.mutable_node_def(i)->mutable_attr())["_output_shapes"] = to_proto(shapes);
  }
}

}  // namespace

Flat inline_portably(const FunctionGraph& function, const Flat& inputs, const Substitutions& substitutions) {
  ReplayedValues values;
  for (std::size_t i = 0; i < inputs.size(); ++i) values[function.parameters()[i]] = inputs[i];
  const auto values_of = [&](const std::vector<graph::Output*>& outputs) {
    Flat tensors;
    tensors.reserve(outputs.size());
    for (const graph::Output* output : outputs) tensors.push_back(values.at(output));
    return tensors;
  };
  for (const graph::Node* node : function.body()) {
    if (node->is("TfcppCallback"))
      throw UnimplementedError("it calls back into C++, as a summary or a generator does, and no file can hold that");
    if (node->is("Const") && substitutions.contains(node->outputs[0].constant.id())) {
      values.emplace(&node->outputs[0], substitutions.at(node->outputs[0].constant.id()));
    } else if (functions_in(node->attrs).empty()) {
      replay_node(*node, values);
    } else {
      const Flat results = call_portably(*node, values_of(node->inputs), substitutions);
      for (const graph::Output& output : node->outputs) {
        results.at(output.index).set_shape(output.spec.shape);
        values.emplace(&output, results[output.index]);
      }
    }
  }
  return values_of(function.results());
}

std::vector<const void*> constants_of(const FunctionGraph& function) {
  std::vector<const void*> ids;
  for (const auto& [name, each] : with_callees(function)) {
    for (const graph::Node* node : each->body()) {
      if (node->is("Const")) ids.push_back(node->outputs[0].constant.id());
    }
  }
  return ids;
}

void export_with_shapes(const FunctionGraph& function, proto::FunctionDefLibrary& library) {
  const int first_new = library.function_size();
  function.add_to(library);
  const auto functions = with_callees(function);
  for (int i = first_new; i < library.function_size(); ++i)
    add_shapes(*functions.at(library.function(i).signature().name()), *library.mutable_function(i));
}

}  // namespace tfcpp::saving
