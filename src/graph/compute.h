#pragma once

#include <span>
#include <string>

#include "core/op_def.h"

namespace tfcpp::graph {

/// Computes one op now: natively if it can, and otherwise in libtensorflow. `attrs` need not be complete.
Tensors compute(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, const std::string& device);

}  // namespace tfcpp::graph
