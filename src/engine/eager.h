#pragma once

#include <optional>

#include "core/op_view.h"

/// The native ops, one call at a time.
namespace tfcpp::engine {

/// Runs an op now, or returns false if it is for libtensorflow. `attrs` need not be complete.
bool try_run(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs, Tensors& outputs);

/// The op's outputs by its native shape rule, if it has one that applies.
std::optional<Specs> infer_outputs(const OpView& view);

/// Whether a plan will run the op without libtensorflow, as far as can be told from what is known of its inputs.
bool has_kernel(const OpView& view);

/// The op's outputs, if it is native and they follow from what is known of its inputs. Otherwise it is empty.
Tensors try_fold(const OpView& view, const Specs& outputs);

}  // namespace tfcpp::engine
