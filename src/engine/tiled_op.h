#pragma once

#include "engine/ir.h"

namespace tfcpp::engine {

/// A stretch of code that runs on a few rows at a time. An output that is not cut into rows is summed over the tiles.
class TiledOp final : public NestedOp {
 public:
  /// `body` is written for all `rows`. A value that `is_split` has a whole multiple of `rows` on its first axis.
  TiledOp(Ir body, std::vector<bool> is_split, std::int64_t rows, std::int64_t tile_rows)
      : body_(std::move(body)), is_split_(std::move(is_split)), rows_(rows), tile_rows_(tile_rows) {}

  kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const override;
  bool may_fail() const override { return std::ranges::any_of(body_.nodes, &Node::may_fail); }

  Ir body() const override { return body_for(tile_rows_); }

 private:
  /// The body, for a tile of `count` rows.
  Ir body_for(std::int64_t count) const { return with_rows(body_, is_split_, rows_, count); }

  Ir body_;
  std::vector<bool> is_split_;
  std::int64_t rows_;
  std::int64_t tile_rows_;
};

}  // namespace tfcpp::engine
