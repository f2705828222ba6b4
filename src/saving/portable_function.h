#pragma once

#include <unordered_map>

#include "core/proto/graph.pb.h"
#include "graph/function_graph.h"

/// What a function needs, beyond its ops, for Python to load it and take gradients through it.
namespace tfcpp::saving {

/// Tensors to use in place of constants, by the `id` of the constant's value.
using Substitutions = std::unordered_map<const void*, Tensor>;

/// Adds a function's ops to the one that is being traced, with its loops in Python's form.
std::vector<Tensor> inline_portably(const graph::FunctionGraph& function, const std::vector<Tensor>& inputs,
                                    const Substitutions& substitutions);

/// The `id`s of the values of the constants in a function, and in those that it calls.
std::vector<const void*> constants_of(const graph::FunctionGraph& function);

/// Adds a function and those that it calls, with the shapes of their tensors and variables.
void export_with_shapes(const graph::FunctionGraph& function, proto::FunctionDefLibrary& library);

}  // namespace tfcpp::saving
