#pragma once

#include <array>

#include "engine/passes/dataflow.h"

namespace tfcpp::engine {

/// A tree of ops to look for. A leaf is a numbered variable, which stands for the same value wherever it appears.
class Pattern {
 public:
  struct Match {
    std::array<std::optional<ValueId>, 8> variables{};
    SmallVector<const Node*, 16> nodes{};

    ValueId operator[](int variable) const { return variables[variable].value_or(kNone); }
  };

  Pattern(int variable) : variable_(variable) {}
  /// "AddV2" stands for any addition. Sums and products match in either order.
  Pattern(std::string_view type, std::vector<Pattern> inputs) : type_(type), inputs_(std::move(inputs)) {}

  /// A match for `root` whose inner results have no use outside it.
  std::optional<Match> match(const Dataflow& flow, ValueId root) const;

 private:
  /// Every way in which `so_far` can be extended to `id`.
  std::vector<Match> extend(const Dataflow& flow, ValueId id, Match so_far) const;

  std::string_view type_;
  std::vector<Pattern> inputs_;
  int variable_ = kNone;
};

}  // namespace tfcpp::engine
