#include "tfcpp/ops/statistics.h"

#include "ops/arguments.h"
#include "tfcpp/ops/complex.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace {

Tensor flattened(const Tensor& x) { return reshape(x, {-1}); }

template <class Options>
Tensor cumulate(Tensor (*op)(const Tensor&, const Tensor&, const Options&), const Tensor& x,
                const CumulativeOptions& options) {
  return op(x, index_scalar(options.axis), {options.exclusive, options.reverse, options.name});
}

Tensor neighbours_obey(Tensor (*order)(const Operand&, const Operand&, const NameOptions&), const Tensor& x,
                       const NameOptions& options) {
  const Tensor flat = flattened(x);
  return reduce_all(order(flat[slice(none, -1)], flat[slice(1, none)], {}), {.name = options.name});
}

}  // namespace

Tensor histogram_fixed_width(const Tensor& values, const Operand& value_range, const HistogramOptions& options) {
  return raw_ops::HistogramFixedWidth(values, value_range.to_tensor(values.dtype()), as_int32(options.nbins),
                                      {options.dtype, options.name});
}

Tensor histogram_fixed_width_bins(const Tensor& values, const Operand& value_range, const HistogramOptions& options) {
  const Tensor ends = ensure_shape(value_range.to_tensor(values.dtype()), {2});
  const Tensor count = as_int32(options.nbins);
  if (const auto known = static_ints(count); known && known->size() == 1 && (*known)[0] < 1)
    throw InvalidArgumentError("histogram_fixed_width_bins: expected at least one bin, got ", (*known)[0]);
  const Tensor scaled = (values - ends[0]) / (ends[1] - ends[0]);
  const Tensor bins = cast(count, scaled.dtype());
  return cast(clip_by_value(floor(scaled * bins), 0, bins - 1), options.dtype, {options.name});
}

inline namespace math {

Tensor reduce_logsumexp(const Tensor& input, const ReduceOptions& options) {
  const Tensor largest = reduce_max(input, {.axis = options.axis, .keepdims = true});
  const Tensor shift = stop_gradient(where(is_finite(largest), largest, 0));
  const Tensor sum = reduce_sum(exp(input - shift), {.axis = options.axis, .keepdims = options.keepdims});
  return add(log(sum), reshape(shift, sizes_of(sum)), {options.name});
}

Tensor reduce_euclidean_norm(const Tensor& input, const ReduceOptions& options) {
  return reduce(raw_ops::EuclideanNorm, input, options);
}

Tensor reduce_variance(const Tensor& input, const ReduceOptions& options) {
  if (!is_floating(input.dtype()) && !is_complex(input.dtype()))
    throw InvalidArgumentError("A variance needs real or complex numbers, got ", input.dtype(), ". Use tf::cast");
  const Tensor deviation = input - reduce_mean(input, {.axis = options.axis, .keepdims = true});
  return reduce_mean(is_complex(input.dtype()) ? real(conj(deviation) * deviation) : square(deviation), options);
}

Tensor reduce_std(const Tensor& input, const ReduceOptions& options) {
  return sqrt(reduce_variance(input, {.axis = options.axis, .keepdims = options.keepdims}), {options.name});
}

Tensor count_nonzero(const Tensor& input, const CountNonzeroOptions& options) {
  const Tensor nonzero = input.dtype() == bool_ ? input : input != zeros({}, {input.dtype()});
  return cast(reduce_sum(cast(nonzero, int64), {options.axis, options.keepdims, options.name}), options.dtype);
}

Tensor zero_fraction(const Tensor& value, const NameOptions& options) {
  const Tensor count = size(value, {int64});
  return divide(cast(count - count_nonzero(value), float32), cast(count, float32), options);
}

Tensor is_non_decreasing(const Tensor& x, const NameOptions& options) {
  return neighbours_obey(less_equal, x, options);
}
Tensor is_strictly_increasing(const Tensor& x, const NameOptions& options) { return neighbours_obey(less, x, options); }

Tensor cumsum(const Tensor& x, const CumulativeOptions& options) { return cumulate(raw_ops::Cumsum, x, options); }
Tensor cumprod(const Tensor& x, const CumulativeOptions& options) { return cumulate(raw_ops::Cumprod, x, options); }
Tensor cumulative_logsumexp(const Tensor& x, const CumulativeOptions& options) {
  return cumulate(raw_ops::CumulativeLogsumexp, x, options);
}

Tensor bincount(const Tensor& arr, const BincountOptions& options) {
  const bool weighted = options.weights.defined();
  if (weighted && options.binary_output)
    throw InvalidArgumentError("bincount: give weights or binary_output, not both");
  if (options.axis != 0 && options.axis != -1)
    throw InvalidArgumentError("bincount: expected axis 0 or -1, got ", options.axis);
  if (weighted && !options.weights.shape().is_compatible_with(arr.shape()))
    throw InvalidArgumentError("bincount: expected weights of shape ", arr.shape(), ", got ", options.weights.shape());
  const Tensor values = arr.dtype() == int64 ? arr : as_int32(arr);
  Tensor bins = maximum(reduce_max(values), -1) + 1;
  if (options.minlength) bins = maximum(bins, *options.minlength);
  if (options.maxlength) bins = minimum(bins, *options.maxlength);
  const Tensor weights = weighted ? options.weights : zeros({0}, {options.dtype});
  const auto rows = [&](const Tensor& x) { return options.axis == 0 ? flattened(x) : x; };
  return raw_ops::DenseBincount(rows(values), bins, rows(weights), {options.binary_output, options.name});
}

Tensor confusion_matrix(const Tensor& labels, const Tensor& predictions, const ConfusionMatrixOptions& options) {
  const Tensor rows = flattened(cast(labels, int64));
  const Tensor cells = stack({rows, flattened(cast(predictions, int64))}, {.axis = 1});
  const Tensor classes = options.num_classes ? cast(*options.num_classes, int64) : maximum(reduce_max(cells), -1) + 1;
  const Tensor counts =
      options.weights.defined() ? flattened(cast(options.weights, options.dtype)) : ones_like(rows, {options.dtype});
  return raw_ops::ScatterNd(cells, counts, stack({classes, classes}), {.name = options.name});
}

}  // namespace math
}  // namespace tfcpp
