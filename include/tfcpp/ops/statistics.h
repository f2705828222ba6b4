#pragma once

#include <optional>

#include "tfcpp/ops/math.h"

/// Reductions beyond the plain ones, running totals, and counts.
namespace tfcpp {

struct HistogramOptions {
  Operand nbins = 100;
  DType dtype = int32;
  std::string name{};
};
/// How many values fall in each of equal bins over `{low, high}`. Those outside count in the end bins.
Tensor histogram_fixed_width(const Tensor& values, const Operand& value_range, const HistogramOptions& options = {});
/// The bin of each value.
Tensor histogram_fixed_width_bins(const Tensor& values, const Operand& value_range,
                                  const HistogramOptions& options = {});

inline namespace math {

Tensor reduce_logsumexp(const Tensor& input, const ReduceOptions& options = {});
Tensor reduce_euclidean_norm(const Tensor& input, const ReduceOptions& options = {});
Tensor reduce_variance(const Tensor& input, const ReduceOptions& options = {});
Tensor reduce_std(const Tensor& input, const ReduceOptions& options = {});

struct CountNonzeroOptions {
  Axes axis{};
  bool keepdims = false;
  DType dtype = int64;
  std::string name{};
};
Tensor count_nonzero(const Tensor& input, const CountNonzeroOptions& options = {});
/// A float32 scalar, which is NaN for an empty tensor.
Tensor zero_fraction(const Tensor& value, const NameOptions& options = {});
// These two take the elements in row-major order.
Tensor is_non_decreasing(const Tensor& x, const NameOptions& options = {});
Tensor is_strictly_increasing(const Tensor& x, const NameOptions& options = {});

struct CumulativeOptions {
  int axis = 0;
  bool exclusive = false;
  bool reverse = false;
  std::string name{};
};
Tensor cumsum(const Tensor& x, const CumulativeOptions& options = {});
Tensor cumprod(const Tensor& x, const CumulativeOptions& options = {});
Tensor cumulative_logsumexp(const Tensor& x, const CumulativeOptions& options = {});

struct BincountOptions {
  /// Summed in place of ones. The result then has their dtype.
  Tensor weights{};
  std::optional<Operand> minlength{};
  std::optional<Operand> maxlength{};
  DType dtype = int32;
  /// 0 counts all elements together, and -1 each row of a matrix.
  int axis = 0;
  bool binary_output = false;
  std::string name{};
};
Tensor bincount(const Tensor& arr, const BincountOptions& options = {});

struct ConfusionMatrixOptions {
  /// Unset, it is one more than the largest class.
  std::optional<Operand> num_classes{};
  Tensor weights{};
  DType dtype = int32;
  std::string name{};
};
/// A row for each label, and a column for each prediction.
Tensor confusion_matrix(const Tensor& labels, const Tensor& predictions, const ConfusionMatrixOptions& options = {});

}  // namespace math
}  // namespace tfcpp
