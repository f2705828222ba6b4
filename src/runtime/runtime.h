#pragma once

#include <span>
#include <string>

#include "core/op_view.h"

/// What the rest of tfcpp asks of libtensorflow. Attributes are complete.
namespace tfcpp::runtime {

/// Runs one op now.
Tensors execute(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, const std::string& device);

/// Runs the op's shape function.
Specs infer_outputs(const OpView& view);

/// Loads a library of custom ops, and adds them to the schema.
void load_op_library(const std::string& path);

}  // namespace tfcpp::runtime
