#pragma once

#include "graph/function_graph.h"
#include "tfcpp/dispatch/concrete_function.h"

namespace tfcpp {

/// What is known of one of a function's parameters.
struct Parameter {
  TensorSpec spec;
  std::optional<TensorSpec> variable{};  // For a variable's handle, the variable's shape and dtype.
  Tensor argument{};                     // The eager value of the call that needs the trace, if there is one.
};

/// A parameter for each of `tensors`, eager or symbolic.
std::vector<Parameter> parameters_like(std::span<const Tensor> tensors);

struct TraceOptions {
  std::string name;
  /// For a branch or a loop's body: every float from outside is an input, so that a gradient can reach it.
  bool captures_floats = false;
  /// Set to whether `body` made a variable.
  bool* created_variables = nullptr;
};

/// Runs `body` on placeholders in a new graph. It may use the tensors of the graphs that are being built around it.
ConcreteFunction trace(const ConcreteFunction::Body& body, const std::vector<Parameter>& parameters,
                       const TraceOptions& options);

}  // namespace tfcpp
