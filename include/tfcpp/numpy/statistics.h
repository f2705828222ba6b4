#pragma once

#include "tfcpp/numpy/array.h"

/// Reductions, running totals and sorting. Without an axis, they take the whole array.
namespace tfcpp::np {

struct ReduceOptions {
  Axes axis{};
  bool keepdims = false;
};
Tensor any(const ArrayLike& a, const ReduceOptions& options = {});
Tensor all(const ArrayLike& a, const ReduceOptions& options = {});
Tensor count_nonzero(const ArrayLike& a, const ReduceOptions& options = {});
Tensor max(const ArrayLike& a, const ReduceOptions& options = {});
Tensor min(const ArrayLike& a, const ReduceOptions& options = {});
inline Tensor amax(const ArrayLike& a, const ReduceOptions& options = {}) { return max(a, options); }
inline Tensor amin(const ArrayLike& a, const ReduceOptions& options = {}) { return min(a, options); }

struct SumOptions {
  Axes axis{};
  /// Unset, integers give int64 or uint64, and in a mean float64.
  DType dtype = invalid;
  bool keepdims = false;
};
Tensor sum(const ArrayLike& a, const SumOptions& options = {});
Tensor prod(const ArrayLike& a, const SumOptions& options = {});
Tensor mean(const ArrayLike& a, const SumOptions& options = {});

struct AverageOptions {
  Axes axis{};
  /// In the shape of `a`, or of the axes that are reduced.
  std::optional<ArrayLike> weights{};
  bool keepdims = false;
};
Tensor average(const ArrayLike& a, const AverageOptions& options = {});

struct VarianceOptions {
  Axes axis{};
  /// It is taken from the count that divides.
  double ddof = 0;
  bool keepdims = false;
};
Tensor var(const ArrayLike& a, const VarianceOptions& options = {});
Tensor std(const ArrayLike& a, const VarianceOptions& options = {});

struct OneAxisOptions {
  std::optional<int> axis{};
  bool keepdims = false;
};
/// The first NaN counts as the extreme.
Tensor argmax(const ArrayLike& a, const OneAxisOptions& options = {});
Tensor argmin(const ArrayLike& a, const OneAxisOptions& options = {});
// These interpolate linearly. The axes of `q` come first.
Tensor median(const ArrayLike& a, const OneAxisOptions& options = {});
Tensor quantile(const ArrayLike& a, const ArrayLike& q, const OneAxisOptions& options = {});
Tensor percentile(const ArrayLike& a, const ArrayLike& q, const OneAxisOptions& options = {});

struct CumulativeOptions {
  std::optional<int> axis{};
  DType dtype = invalid;
};
Tensor cumsum(const ArrayLike& a, const CumulativeOptions& options = {});
Tensor cumprod(const ArrayLike& a, const CumulativeOptions& options = {});

/// Stable, with NaN last. Strings sort by their bytes, and cannot be traced.
Tensor sort(const ArrayLike& a, const LastAxisOptions& options = {});
Tensor argsort(const ArrayLike& a, const LastAxisOptions& options = {});

/// The distinct elements, sorted.
Tensor unique(const ArrayLike& ar);
struct UniqueAll {
  Tensor values;
  /// Where each value first is in the flattened array.
  Tensor indices;
  /// Where each element is among the values.
  Tensor inverse_indices;
  Tensor counts;
};
/// Here each NaN is distinct.
UniqueAll unique_all(const ArrayLike& x);

}  // namespace tfcpp::np
