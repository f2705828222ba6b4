#include "tfcpp/keras/layers/pooling.h"

#include <algorithm>
#include <numeric>

#include "keras/config/builtin.h"
#include "keras/layers/convolve.h"
#include "keras/layers/spatial_axes.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras {
namespace layers {
namespace {

/// `count` regions that cover an axis evenly, laid side by side at one width so that a plain pool can reduce them.
struct Regions {
  Regions(std::int64_t size, std::int64_t count) {
    const auto start = [&](std::int64_t i) { return i * size / count; };
    const auto length = [&](std::int64_t i) { return ((i + 1) * size + count - 1) / count - start(i); };
    for (std::int64_t i = 0; i < count; ++i) width = std::max(width, length(i));
    for (std::int64_t i = 0; i < count; ++i) {
      for (std::int64_t j = 0; j < width; ++j) {
        positions.push_back(start(i) + std::min(j, length(i) - 1));
        weights.push_back(j < length(i) ? static_cast<double>(width) / static_cast<double>(length(i)) : 0);
      }
    }
  }

  std::int64_t width = 0;
  std::vector<std::int64_t> positions;  // A narrower region repeats its last one.
  std::vector<double> weights;          // For an average, in which the repeats must not count.
};

}  // namespace

PoolingLayer::PoolingLayer(const LayerSetup& setup, int rank, Mode mode, ChannelOrder order)
    : Layer(setup), rank_(rank), mode_(mode), order_(order) {
  set_input_spec(InputSpec{.ndim = rank + 2});
}

Tensor PoolingLayer::pool(const Tensor& inputs, const Extents& size, const Extents& strides, Padding padding) const {
  inputs.set_shape(inputs.shape().with_rank(rank_ + 2));
  return nn::pool(inputs, size, mode_ == Mode::max ? nn::PoolingType::max : nn::PoolingType::avg,
                  {.strides = strides, .padding = padding});
}

Pooling::Pooling(int rank, Mode mode, const Extents& pool_size, const PoolingOptions& options)
    : PoolingLayer(layer_setup(options, "pool_size", pool_size), rank, mode, options.data_format),
      window_(make_window(rank, pool_size, options.strides.list().empty() ? pool_size : options.strides,
                          options.padding, 1, "pool_size")) {}

Tensor Pooling::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Tensor x = to_channels_last(inputs, rank(), order());
  require_window_fits(x, window_);
  return from_channels_last(pool(x, window_.size, window_.strides, window_.padding), rank(), order());
}

GlobalPooling::GlobalPooling(int rank, Mode mode, const GlobalPoolingOptions& options)
    : PoolingLayer(layer_setup(options), rank, mode, options.data_format), keepdims_(options.keepdims) {}

Tensor GlobalPooling::call(const Tensor& inputs, const CallOptions& /*options*/) {
  std::vector<std::int64_t> axes(rank());
  std::iota(axes.begin(), axes.end(), first_spatial_axis(order()));
  const ReduceOptions over{.axis = axes, .keepdims = keepdims_};
  if (mode() == Mode::max) return reduce_max(inputs, over);
  const Tensor x = is_floating(inputs.dtype()) ? inputs : cast(inputs, compute_dtype());
  const Tensor mask = mask_of(inputs);
  if (rank() > 1 || !mask.defined()) return reduce_mean(x, over);
  const Tensor counted = expand_dims(cast(mask, bool_), channel_axis(order()));
  return reduce_sum(where(counted, x, 0), over) / reduce_sum(cast(counted, x.dtype()), over);
}

AdaptivePooling::AdaptivePooling(int rank, Mode mode, const Extents& output_size, const SpatialOptions& options)
    : PoolingLayer(layer_setup(options, "output_size", output_size), rank, mode, options.data_format),
      output_size_(output_size.expand(rank, "output_size")) {
  require_int32(output_size_, "output_size");
}

Tensor AdaptivePooling::call(const Tensor& inputs, const CallOptions& /*options*/) {
  Tensor x = to_channels_last(inputs, rank(), order());
  std::vector<std::int64_t> widths(rank());
  for (int i = 0; i < rank(); ++i) {
    const std::int64_t size = x.shape().with_rank(rank() + 2)[i + 1];
    if (size <= 0) throw InvalidArgumentError("expected the size of each spatial axis to be known and above 0");
    widths[i] = size / output_size_[i];
    if (size % output_size_[i] == 0) continue;
    const Regions regions(size, output_size_[i]);
    widths[i] = regions.width;
    x = gather(x, constant(regions.positions), {.axis = i + 1});
    if (mode() == Mode::max) continue;
    const Shape along_axis = Shape(Dims(rank() + 1 - i, 1)).with_dim(0, std::ssize(regions.weights));
    x = math::multiply_no_nan(x, cast(Tensor::copy_of(regions.weights, along_axis), x.dtype()));
  }
  return from_channels_last(pool(x, widths, widths, Padding::valid), rank(), order());
}

Handle<MaxPooling1D> max_pooling1d(const Extents& pool_size, const PoolingOptions& options) {
  return make<MaxPooling1D>(pool_size, options);
}
Handle<MaxPooling2D> max_pooling2d(const Extents& pool_size, const PoolingOptions& options) {
  return make<MaxPooling2D>(pool_size, options);
}
Handle<MaxPooling3D> max_pooling3d(const Extents& pool_size, const PoolingOptions& options) {
  return make<MaxPooling3D>(pool_size, options);
}
Handle<AveragePooling1D> average_pooling1d(const Extents& pool_size, const PoolingOptions& options) {
  return make<AveragePooling1D>(pool_size, options);
}
Handle<AveragePooling2D> average_pooling2d(const Extents& pool_size, const PoolingOptions& options) {
  return make<AveragePooling2D>(pool_size, options);
}
Handle<AveragePooling3D> average_pooling3d(const Extents& pool_size, const PoolingOptions& options) {
  return make<AveragePooling3D>(pool_size, options);
}
Handle<GlobalMaxPooling1D> global_max_pooling1d(const GlobalPoolingOptions& options) {
  return make<GlobalMaxPooling1D>(options);
}
Handle<GlobalMaxPooling2D> global_max_pooling2d(const GlobalPoolingOptions& options) {
  return make<GlobalMaxPooling2D>(options);
}
Handle<GlobalMaxPooling3D> global_max_pooling3d(const GlobalPoolingOptions& options) {
  return make<GlobalMaxPooling3D>(options);
}
Handle<GlobalAveragePooling1D> global_average_pooling1d(const GlobalPoolingOptions& options) {
  return make<GlobalAveragePooling1D>(options);
}
Handle<GlobalAveragePooling2D> global_average_pooling2d(const GlobalPoolingOptions& options) {
  return make<GlobalAveragePooling2D>(options);
}
Handle<GlobalAveragePooling3D> global_average_pooling3d(const GlobalPoolingOptions& options) {
  return make<GlobalAveragePooling3D>(options);
}
Handle<AdaptiveMaxPooling1D> adaptive_max_pooling1d(const Extents& output_size, const SpatialOptions& options) {
  return make<AdaptiveMaxPooling1D>(output_size, options);
}
Handle<AdaptiveMaxPooling2D> adaptive_max_pooling2d(const Extents& output_size, const SpatialOptions& options) {
  return make<AdaptiveMaxPooling2D>(output_size, options);
}
Handle<AdaptiveMaxPooling3D> adaptive_max_pooling3d(const Extents& output_size, const SpatialOptions& options) {
  return make<AdaptiveMaxPooling3D>(output_size, options);
}
Handle<AdaptiveAveragePooling1D> adaptive_average_pooling1d(const Extents& output_size, const SpatialOptions& options) {
  return make<AdaptiveAveragePooling1D>(output_size, options);
}
Handle<AdaptiveAveragePooling2D> adaptive_average_pooling2d(const Extents& output_size, const SpatialOptions& options) {
  return make<AdaptiveAveragePooling2D>(output_size, options);
}
Handle<AdaptiveAveragePooling3D> adaptive_average_pooling3d(const Extents& output_size, const SpatialOptions& options) {
  return make<AdaptiveAveragePooling3D>(output_size, options);
}

}  // namespace layers

ClassList pooling_classes() {
  return {
      builtin<layers::max_pooling1d>(Defaulted("pool_size", 2)),
      builtin<layers::max_pooling2d>(Defaulted("pool_size", 2)),
      builtin<layers::max_pooling3d>(Defaulted("pool_size", 2)),
      builtin<layers::average_pooling1d>("pool_size"),
      builtin<layers::average_pooling2d>("pool_size"),
      builtin<layers::average_pooling3d>("pool_size"),
      builtin<layers::global_max_pooling1d>(),
      builtin<layers::global_max_pooling2d>(),
      builtin<layers::global_max_pooling3d>(),
      builtin<layers::global_average_pooling1d>(),
      builtin<layers::global_average_pooling2d>(),
      builtin<layers::global_average_pooling3d>(),
      builtin<layers::adaptive_max_pooling1d>("output_size"),
      builtin<layers::adaptive_max_pooling2d>("output_size"),
      builtin<layers::adaptive_max_pooling3d>("output_size"),
      builtin<layers::adaptive_average_pooling1d>("output_size"),
      builtin<layers::adaptive_average_pooling2d>("output_size"),
      builtin<layers::adaptive_average_pooling3d>("output_size"),
  };
}

}  // namespace tfcpp::keras
