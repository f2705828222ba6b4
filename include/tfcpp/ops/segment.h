#pragma once

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"

namespace tfcpp::inline math {

// Each reduces the rows of `data` that share an id. The ids are sorted.
Tensor segment_sum(const Tensor& data, const Operand& segment_ids, const NameOptions& options = {});
Tensor segment_mean(const Tensor& data, const Operand& segment_ids, const NameOptions& options = {});
Tensor segment_prod(const Tensor& data, const Operand& segment_ids, const NameOptions& options = {});
Tensor segment_max(const Tensor& data, const Operand& segment_ids, const NameOptions& options = {});
Tensor segment_min(const Tensor& data, const Operand& segment_ids, const NameOptions& options = {});

// Here the ids may be in any order and span several axes, and rows with a negative id are dropped.
Tensor unsorted_segment_sum(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                            const NameOptions& options = {});
Tensor unsorted_segment_mean(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                             const NameOptions& options = {});
Tensor unsorted_segment_prod(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                             const NameOptions& options = {});
Tensor unsorted_segment_max(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                            const NameOptions& options = {});
Tensor unsorted_segment_min(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                            const NameOptions& options = {});
/// Each sum over the square root of its number of rows.
Tensor unsorted_segment_sqrt_n(const Tensor& data, const Operand& segment_ids, const Operand& num_segments,
                               const NameOptions& options = {});

}  // namespace tfcpp::inline math
