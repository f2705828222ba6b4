#include "tfcpp/ops/nn.h"

#include <numeric>

#include "ops/arguments.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::nn {
namespace {

/// A window over all four axes of an image batch.
std::vector<std::int64_t> image_window(const Extents& window, std::string_view what) {
  if (window.list().size() == 4) return window.expand(4, what);
  const auto spatial = window.expand(2, what);
  return {1, spatial[0], spatial[1], 1};
}

Tensor along_axis(Tensor (*on_last_axis)(const Tensor&, const NameOptions&), const Tensor& x,
                  const SoftmaxOptions& options) {
  if (options.axis == -1 || x.shape().axis_index(options.axis) == x.rank() - 1) return on_last_axis(x, {options.name});
  std::vector<std::int64_t> swap(x.rank());
  std::iota(swap.begin(), swap.end(), 0);
  std::swap(swap[x.shape().axis_index(options.axis)], swap.back());
  return transpose(on_last_axis(transpose(x, {.perm = swap}), {}), {.perm = swap, .name = options.name});
}

/// `x` as a matrix with its last axis as the columns.
Tensor as_rows(const Tensor& x) {
  if (x.shape().has_rank() && x.shape()[-1] > 0) return reshape(x, {-1, x.shape()[-1]});
  return reshape(x, stack({index_scalar(-1), shape(x)[-1]}));
}

}  // namespace

Tensor relu(const Tensor& features, const NameOptions& options) { return raw_ops::Relu(features, options); }
Tensor relu6(const Tensor& features, const NameOptions& options) { return raw_ops::Relu6(features, options); }
Tensor bias_add(const Tensor& value, const Tensor& bias, const NameOptions& options) {
  return raw_ops::BiasAdd(value, bias, {.name = options.name});
}
Tensor softmax(const Tensor& logits, const SoftmaxOptions& options) {
  return along_axis(raw_ops::Softmax, logits, options);
}
Tensor log_softmax(const Tensor& logits, const SoftmaxOptions& options) {
  return along_axis(raw_ops::LogSoftmax, logits, options);
}

Tensor softmax_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits, const NameOptions& options) {
  if (!labels.shape().is_compatible_with(logits.shape())) {
    throw InvalidArgumentError("softmax_cross_entropy_with_logits: expected labels shaped as the logits, ",
                               logits.shape(), ", got ", labels.shape());
  }
  return negative(reduce_sum(cast(labels, logits.dtype()) * log_softmax(logits), {.axis = -1}), options);
}

Tensor sparse_softmax_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits,
                                                const NameOptions& options) {
  if (logits.rank() == 0 || (logits.rank() > 0 && !labels.shape().is_compatible_with(
                                                      Dims(logits.shape().begin(), logits.shape().end() - 1)))) {
    throw InvalidArgumentError(
        "sparse_softmax_cross_entropy_with_logits: expected one label for each row of the logits, ", logits.shape(),
        ", got ", labels.shape());
  }
  if (logits.rank() == 2) return raw_ops::SparseSoftmaxCrossEntropyWithLogits(logits, labels, options).loss;
  const Tensor loss = raw_ops::SparseSoftmaxCrossEntropyWithLogits(as_rows(logits), reshape(labels, {-1})).loss;
  return reshape(loss, sizes_of(labels), options);
}

Tensor sigmoid_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits, const NameOptions& options) {
  // max(x, 0) - x z + log(1 + exp(-|x|)), with selections so that the gradient at 0 is right.
  const Tensor positive = logits >= 0;
  return add(where(positive, logits, 0) - logits * labels, log1p(exp(where(positive, -logits, logits))), options);
}

Tensor conv2d(const Tensor& input, const Tensor& filters, const Extents& strides, Padding padding,
              const Conv2DOptions& options) {
  return raw_ops::Conv2D(input, filters, image_window(strides, "strides"), padding.name(),
                         {.dilations = image_window(options.dilations, "dilations"), .name = options.name});
}

Tensor max_pool2d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const NameOptions& options) {
  return raw_ops::MaxPool(input, image_window(ksize, "ksize"), image_window(strides, "strides"), padding.name(),
                          {.name = options.name});
}

Tensor avg_pool2d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const NameOptions& options) {
  return raw_ops::AvgPool(input, image_window(ksize, "ksize"), image_window(strides, "strides"), padding.name(),
                          {.name = options.name});
}

Tensor dropout(const Tensor& x, double rate, const DropoutOptions& options) {
  if (!(rate >= 0 && rate < 1)) throw InvalidArgumentError("dropout: expected a rate from 0 to below 1, got ", rate);
  if (rate == 0) return identity(x, {options.name});
  const Tensor keep = random::uniform(sizes_of(x), {.dtype = x.dtype(), .seed = options.seed}) >= rate;
  return where(keep, x * (1 / (1 - rate)), 0, {options.name});
}

}  // namespace tfcpp::nn
