#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/sparse_tensor.h"

namespace tfcpp::sparse {

struct ToDenseOptions {
  /// Unset, it is zero or the empty string.
  std::optional<Operand> default_value{};
  bool validate_indices = true;
  std::string name{};
};
Tensor to_dense(const SparseTensor& sp_input, const ToDenseOptions& options = {});
SparseTensor from_dense(const Tensor& tensor);

struct EyeOptions {
  std::optional<Operand> num_columns{};
  DType dtype = float32;
};
SparseTensor eye(const Operand& num_rows, const EyeOptions& options = {});

/// Puts the indices in row-major order.
SparseTensor reorder(const SparseTensor& sp_input);
SparseTensor reshape(const SparseTensor& sp_input, const Sizes& shape);
SparseTensor slice(const SparseTensor& sp_input, const Sizes& start, const Sizes& size);
std::vector<SparseTensor> split(const SparseTensor& sp_input, int num_split, int axis);
/// Keeps the values for which the bool vector `to_retain` holds.
SparseTensor retain(const SparseTensor& sp_input, const Operand& to_retain);
/// The same values in a shape that is no smaller, or else in the smallest shape that holds them.
SparseTensor reset_shape(const SparseTensor& sp_input, const Sizes& new_shape);
SparseTensor reset_shape(const SparseTensor& sp_input);
/// Puts `default_value` at the start of each empty row, and says which rows those were.
std::pair<SparseTensor, Tensor> fill_empty_rows(const SparseTensor& sp_input, const Operand& default_value);

struct TransposeOptions {
  /// Unset, the axes are reversed.
  Axes perm{};
};
SparseTensor transpose(const SparseTensor& sp_input, const TransposeOptions& options = {});

struct ExpandDimsOptions {
  int axis = -1;
};
SparseTensor expand_dims(const SparseTensor& sp_input, const ExpandDimsOptions& options = {});

struct ConcatOptions {
  /// Whether the other axes may differ, and take the largest size.
  bool expand_nonconcat_dims = false;
};
SparseTensor concat(int axis, const std::vector<SparseTensor>& sp_inputs, const ConcatOptions& options = {});

/// Applies `op` to the values, and leaves the zeros alone.
template <class Op>
SparseTensor map_values(Op op, const SparseTensor& sp_input) {
  return sp_input.with_values(op(sp_input.values()));
}

struct AddOptions {
  /// A sum of a smaller magnitude is left out.
  double threshold = 0;
};
SparseTensor add(const SparseTensor& a, const SparseTensor& b, const AddOptions& options = {});
Tensor add(const SparseTensor& a, const Tensor& b);
Tensor add(const Tensor& a, const SparseTensor& b);
SparseTensor maximum(const SparseTensor& sp_a, const SparseTensor& sp_b);
SparseTensor minimum(const SparseTensor& sp_a, const SparseTensor& sp_b);
/// Along the last axis, over the values that are present.
SparseTensor softmax(const SparseTensor& sp_input);

Tensor reduce_sum(const SparseTensor& sp_input, const ReduceOptions& options = {});
/// Over the values that are present, and zero where there is none.
Tensor reduce_max(const SparseTensor& sp_input, const ReduceOptions& options = {});
/// Python's `output_is_sparse=True`.
SparseTensor reduce_sum_sparse(const SparseTensor& sp_input, const ReduceOptions& options = {});
SparseTensor reduce_max_sparse(const SparseTensor& sp_input, const ReduceOptions& options = {});

struct MatmulOptions {
  bool adjoint_a = false;
  bool adjoint_b = false;
  std::string name{};
};
Tensor sparse_dense_matmul(const SparseTensor& sp_a, const Tensor& b, const MatmulOptions& options = {});
Tensor sparse_dense_matmul(const Tensor& a, const SparseTensor& sp_b, const MatmulOptions& options = {});

struct SegmentOptions {
  std::optional<Operand> num_segments{};
  std::string name{};
};
// These reduce the rows `indices` of `data` by their sorted `segment_ids`.
Tensor segment_sum(const Tensor& data, const Operand& indices, const Operand& segment_ids,
                   const SegmentOptions& options = {});
Tensor segment_mean(const Tensor& data, const Operand& indices, const Operand& segment_ids,
                    const SegmentOptions& options = {});
Tensor segment_sqrt_n(const Tensor& data, const Operand& indices, const Operand& segment_ids,
                      const SegmentOptions& options = {});

}  // namespace tfcpp::sparse
