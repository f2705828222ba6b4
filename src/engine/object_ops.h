#pragma once

#include <map>

#include "core/op_view.h"

/// Native ops on functions, tensor lists and rows of variables. They work on whole tensors, so a plan runs them as it
/// reaches them.
namespace tfcpp::engine {

/// Returns nothing for a call that libtensorflow should run, or refuse.
using ObjectOp = std::optional<Tensors> (*)(const OpView& view);
using ObjectOps = std::map<std::string_view, ObjectOp>;

/// Null if `op`, with a first input of this dtype, is not such an op.
ObjectOp find_object_op(const OpDef& op, DType first_input);

/// What is known of such an op's outputs before it runs.
Specs infer_object_op(const OpView& view);

ObjectOps control_flow_ops();
ObjectOps list_ops();
ObjectOps scatter_ops();

}  // namespace tfcpp::engine
