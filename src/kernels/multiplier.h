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
  /// `runs` are the elements of a row of the left factor, in the order of the right factor's rows.
  Multiplier(const RowLayout& layout, std::span<const Run> runs, std::int64_t columns);
  /// For a left factor that is a plain matrix.
  Multiplier(std::int64_t row_stride, std::int64_t column_stride, std::int64_t depth, std::int64_t columns);

  std::int64_t depth() const { return depth_; }
  Band all_panels() const { return {0, ceil_div(columns_, width_)}; }
  /// Whether each element of the result is written just once.
  bool writes_once() const { return blocks_.size() == 1; }
  std::int64_t panel_width() const { return width_; }
  /// Shares for at most `threads` threads, given how many elements the left factor really has.
  std::vector<Share> divide(std::int64_t rows, std::int64_t left_size, int threads) const;

  std::int64_t packed_size() const;
  void pack(const Matrix& right, float* packed, int threads) const;
  void unpack(const float* packed, float* right, std::int64_t row_stride, std::int64_t column_stride) const;
  /// What `run` needs for this many rows, if the right factor is not packed.
  std::size_t scratch_bytes(const Matrix& right, std::int64_t rows) const;

  void run(const Factors& factors, const Share& share, std::byte* scratch) const;

 private:
  struct DepthBlock {
    std::int64_t first = 0;
    std::int64_t depth = 0;
    SmallVector<Run, 4> runs{};
  };

  bool reads_in_place(const Matrix& right, std::int64_t rows, std::int64_t columns) const;
  void run_block(const Factors& factors, Band rows, std::int64_t panel, const DepthBlock& block, bool is_last,
                 std::byte* scratch) const;

  const PanelRoutines* routines_ = &panel_routines();
  RowLayout layout_;
  std::int64_t depth_ = 0;
  std::int64_t columns_;
  std::int64_t width_;  // Of every panel but the last.
  SmallVector<DepthBlock, 1> blocks_;
};

}  // namespace tfcpp::kernels
