#pragma once

#include <span>
#include <string>

#include "core/op_def.h"

namespace tfcpp {

/// The one entry for an op: adds a node to the thread's graph or computes now, then tells the thread's tapes.
/// `attrs` need not hold defaults, nor what the inputs imply.
Tensors dispatch(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, std::string_view name = {});

/// Computes now, natively if it can, whatever graph or tape is open.
Tensors compute(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, const std::string& device);

}  // namespace tfcpp
