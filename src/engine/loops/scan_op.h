#pragma once

#include "engine/ir.h"

namespace tfcpp::engine {

/// A loop whose steps are counted before it runs, and whose lists are plain tensors.
///
/// Its inputs and its body's are the invariants, the carried state, then the sources, of which the body sees one row.
/// Its outputs and its body's are the state, then the targets, of which the body makes one row.
class ScanOp final : public NestedOp {
 public:
  /// Which row each step takes.
  using Rows = std::vector<std::int64_t>;

  struct Layout {
    std::int64_t steps = 0;
    std::size_t invariants = 0;
    std::size_t states = 0;
    std::vector<Rows> sources{};
    std::vector<Rows> targets{};
  };

  ScanOp(Ir body, Layout layout) : body_(std::move(body)), layout_(std::move(layout)) {}

  kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const override;
  bool takes_weights(std::size_t input) const override { return input < layout_.invariants; }
  bool may_fail() const override { return std::ranges::any_of(body_.nodes, &Node::may_fail); }
  Ir body() const override { return body_; }

  std::shared_ptr<ScanOp> with_body(Ir body) const { return std::make_shared<ScanOp>(std::move(body), layout_); }
  /// `node`, which runs this, without the outputs that are not `used` and all that only they need.
  Node trimmed(const Node& node, const std::vector<bool>& used) const;

 private:
  Ir body_;
  Layout layout_;
};

}  // namespace tfcpp::engine
