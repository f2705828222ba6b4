#pragma once

#include "tfcpp/ops/ragged_tensor.h"

/// What the functions on ragged tensors share.
namespace tfcpp::ragged {

/// For partitions that are right by construction.
inline constexpr PartitionOptions kTrusted{.validate = false};

/// A tensor of row positions. Literals and dtypes other than int32 become int64.
Tensor as_positions(const Operand& operand);
/// `x` with its outer dense axes partitioned too, until it has at least that `ragged_rank`.
RaggedTensor with_ragged_rank(const RaggedTensor& x, int ragged_rank);
/// The rows of `a`, checked to be those of `b`. `function` names the caller in the error.
RowPartition same_rows(const RaggedTensor& a, const RaggedTensor& b, const std::string& function);
/// `axis` counted from the front, where `x` gains `new_axes`.
int axis_index(const RaggedTensor& x, std::int64_t axis, int new_axes = 0);

}  // namespace tfcpp::ragged
