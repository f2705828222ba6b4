#pragma once

#include <span>
#include <string>

#include "core/op_def.h"

namespace tfcpp {

class Operation;
struct VariableTraits;

/// The one entry for an op: adds a node to the thread's graph or computes now, then tells the thread's tapes.
/// `attrs` need not hold defaults, nor what the inputs imply. `added` is set to the node, if there is one.
Tensors dispatch(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, std::string_view name = {},
                 Operation* added = nullptr);

/// Null unless `handle` is that of a `Variable`, eager or in a graph.
const VariableTraits* variable_traits(const Tensor& handle);

}  // namespace tfcpp
