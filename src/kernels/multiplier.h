#pragma once

#include "kernels/panel.h"

namespace tfcpp::kernels {

/// One thread's share of a product.
struct Share {
  Band rows;
  Band panels;
};

/// The memory of one product. `out` and the residual start at row 0.
struct Factors {
  const float* left;
  std::int64_t left_offset = 0;
  const float* packed = nullptr;  // The right factor as `Multiplier::pack` wrote it, or null.
  Matrix right{};                 // The right factor, if it is not packed.
  float* out = nullptr;
  std::int64_t out_stride = 0;
  bool accumulates = false;  // Whether the sums start from what `out` holds.
  Finish finish{};
  std::int64_t residual_stride = out_stride;
};

/// Cuts a product into panels and into blocks that stay in the cache.
class Multiplier {
 public:
  /// `runs` are the elements of a row of the left factor, in the order of the right factor's rows. With `is_coarse`,
  /// both factors are rounded to bfloat16 if that is faster, and then depths count pairs.
  Multiplier(const RowLayout& layout, std::span<const Run> runs, std::int64_t columns, bool is_coarse = false);
  /// For a left factor that is a plain matrix.
  Multiplier(std::int64_t row_stride, std::int64_t column_stride, std::int64_t depth, std::int64_t columns,
             bool is_coarse = false);

  std::int64_t depth() const { return depth_; }
  bool in_pairs() const { return !unrounded_.runs.empty(); }
  Band all_panels() const { return {0, ceil_div(columns_, width_)}; }
  /// Whether each element of the result is written just once.
  bool writes_once() const { return blocks_.size() == 1; }
  std::int64_t panel_width() const { return width_; }
  /// Shares for at most `threads` threads, given how many elements the left factor really has.
  std::vector<Share> divide(std::int64_t rows, std::int64_t left_size, int threads) const;

  std::int64_t packed_size() const;
  void pack(const Matrix& right, float* packed, int threads) const;
  void unpack(const float* packed, float* right, std::int64_t row_stride, std::int64_t column_stride) const;
  /// What `run` needs for this many rows, if the right factor is packed and if it is not.
  std::size_t scratch_bytes(std::int64_t rows) const;
  std::size_t scratch_bytes(const Matrix& right, std::int64_t rows) const;

  void run(Factors factors, Share share, std::byte* scratch) const;

 private:
  struct DepthBlock {
    std::int64_t first = 0;
    std::int64_t depth = 0;
    SmallVector<Run, 4> runs{};
  };

  struct Unrounded {
    RowLayout layout;
    SmallVector<Run, 4> runs;
    std::int64_t depth = 0;
  };

  std::int64_t most_block_rows(bool is_packed, std::int64_t panels) const;
  void pack_panel(const Matrix& right, std::int64_t first, std::int64_t depth, std::int64_t columns,
                  float* panel) const;
  bool reads_in_place(const Matrix& right, std::int64_t rows, std::int64_t columns) const;
  bool is_one_plain_row(const Factors& factors, Band rows) const;
  void run_block(const Factors& factors, Band rows, std::int64_t panel, const DepthBlock& block, bool is_last,
                 std::byte* scratch) const;

  const PanelRoutines* routines_ = &panel_routines();
  Unrounded unrounded_;  // The left factor as it is given, if it is rounded.
  RowLayout layout_;
  std::int64_t depth_ = 0;
  std::int64_t columns_;
  std::int64_t width_;  // Of every panel but the last.
  SmallVector<DepthBlock, 1> blocks_;
};

}  // namespace tfcpp::kernels
