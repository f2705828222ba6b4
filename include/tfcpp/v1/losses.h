#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp::v1::losses {

/// What the sum of the weighted losses is divided by: nothing, the number of losses, the sum of their weights, or the
/// number of those that are not zero. Dividing by zero gives zero.
struct ReductionSet {
  enum Value : std::uint8_t { NONE, SUM, SUM_OVER_BATCH_SIZE, MEAN, SUM_BY_NONZERO_WEIGHTS };
  static constexpr Value SUM_OVER_NONZERO_WEIGHTS = SUM_BY_NONZERO_WEIGHTS;
  static constexpr std::array<std::string_view, 5> names{"none", "weighted_sum", "weighted_sum_over_batch_size",
                                                         "weighted_mean", "weighted_sum_by_nonzero_weights"};
  static constexpr std::string_view what = "reduction";
};
using Reduction = Choice<ReductionSet>;

struct LossOptions {
  /// A scalar, or with as many axes as the losses, each of their size or 1.
  Operand weights = 1;
  std::string scope{};
  /// In a graph the result is added to it, unless it is empty.
  std::string loss_collection = GraphKeys::LOSSES;
  Reduction reduction = Reduction::SUM_BY_NONZERO_WEIGHTS;
};
Tensor compute_weighted_loss(const Tensor& losses, const LossOptions& options = {});
Tensor sparse_softmax_cross_entropy(const Tensor& labels, const Tensor& logits, const LossOptions& options = {});

}  // namespace tfcpp::v1::losses
