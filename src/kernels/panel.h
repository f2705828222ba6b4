#pragma once

#include <span>

#include "kernels/epilogue.h"

/// The inner loop of every matrix product and convolution. A panel is a few vectors' width of the right factor.
namespace tfcpp::kernels {

/// Where each row of the left factor starts. In a convolution a row is a pixel, in a line, in an image.
struct RowLayout {
  std::int64_t row_stride = 0;
  std::int64_t rows_per_line = INT64_MAX;
  std::int64_t line_stride = 0;
  std::int64_t lines_per_image = 1;
  std::int64_t image_stride = 0;
  std::int64_t step = 1;  // From one element of a run to the next.
};

/// Evenly spaced elements of a row.
struct Run {
  std::int64_t offset;
  std::int64_t length;
};

struct PanelProduct {
  const float* left;
  std::int64_t left_offset = 0;  // Of row 0, which need not be in memory.
  RowLayout layout;
  Band rows{};
  std::span<const Run> runs;  // At least one, and none is empty.

  const float* panel = nullptr;  // Whole vectors of it can be read.
  std::int64_t panel_stride = 0;
  std::int64_t columns = 0;
  std::span<const float> ahead{};  // To bring into the cache meanwhile.

  float* out = nullptr;  // Like the residual, it starts at the first of `rows`.
  std::int64_t out_stride = 0;
  bool accumulates = false;
  Finish finish{};
  std::int64_t residual_stride = 0;
  bool in_pairs = false;  // Whether each element of both factors is two bfloat16 numbers that follow in depth.
};

/// A float32 matrix in memory.
struct Matrix {
  const float* data;
  std::int64_t row_stride;
  std::int64_t column_stride;
};

struct PanelRoutines {
  std::int64_t lanes;
  std::int64_t most_vectors;
  std::int64_t tile_rows;  // How many rows the widest panel takes at once.
  void (*multiply)(const PanelProduct& product);
  /// For a right factor of one column, which would fill only one lane of a panel. The left's columns are adjacent.
  void (*multiply_by_vector)(const Matrix& left, Band rows, const float* vector, std::int64_t depth,
                             const Finish& finish, float* out, std::int64_t out_stride);
  /// For a left factor of one row, and packed panels of the greatest width.  It saves the cost of starting each panel.
  void (*multiply_one_row)(const float* row, std::int64_t depth, const float* packed, Band panels, const Finish& finish,
                           float* out);
  /// Copies a matrix, and fills each row up with zeros to whole vectors.
  void (*pack)(const Matrix& from, std::int64_t rows, std::int64_t columns, float* panel);
  /// The same as pairs of bfloat16, of which each row holds two of the matrix.
  void (*pack_pairs)(const Matrix& from, std::int64_t rows, std::int64_t columns, float* panel);
  /// Writes each of the product's rows of the left factor as `pairs` pairs. Its runs are of adjacent elements.
  void (*round_rows)(const PanelProduct& product, std::int64_t pairs, float* out);
};

/// Those for this processor.
const PanelRoutines& panel_routines();

inline std::int64_t whole_vectors(std::int64_t count) { return rounded_up(count, panel_routines().lanes); }

}  // namespace tfcpp::kernels
