#pragma once

#include <optional>

#include "kernels/matmul.h"

namespace tfcpp::kernels {

/// `softmax(queries · keys * scale + mask) · values`.
struct AttentionShape {
  MatMulShape scores;
  float scale = 1;
  /// Its columns are adjacent.
  std::optional<Matrices> mask{};
  /// If it is set, the mask is bool and is not added: this replaces the scores at which it is false.
  std::optional<float> hidden_score{};
  MatMulShape mix{};  // Its left factor is the scores, with the same batch and rows.
};

/// Inputs: the two factors of the scores, the values, and the mask if there is one. Only a few rows of scores exist at
/// a time.
Kernel attention(const AttentionShape& shape, int threads);

}  // namespace tfcpp::kernels
