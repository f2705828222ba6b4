#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tfcpp/keras/layer.h"
#include "tfcpp/keras/layers/window.h"

namespace tfcpp::keras::layers {

/// The base of layers that take the maximum or the average of regions of each channel.
class PoolingLayer : public Layer {
 protected:
  enum class Mode : std::uint8_t { max, average };

  PoolingLayer(const LayerSetup& setup, int rank, Mode mode, ChannelOrder order);
  int rank() const { return rank_; }
  Mode mode() const { return mode_; }
  ChannelOrder order() const { return order_; }
  /// With the channels last on both sides.
  Tensor pool(const Tensor& inputs, const Extents& size, const Extents& strides, Padding padding) const;

 private:
  int rank_;
  Mode mode_;
  ChannelOrder order_;
};

struct PoolingOptions {
  /// Empty, it is the pool's size.
  Extents strides = std::vector<std::int64_t>{};
  Padding padding = Padding::valid;
  ChannelOrder data_format = backend::image_data_format();
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Over a sliding window. The padding of "same" does not count in an average.
class Pooling : public PoolingLayer {
 protected:
  Pooling(int rank, Mode mode, const Extents& pool_size, const PoolingOptions& options);
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  Window window_;
};

class MaxPooling1D : public Pooling {
 public:
  explicit MaxPooling1D(const Extents& pool_size = 2, const PoolingOptions& options = {})
      : Pooling(1, Mode::max, pool_size, options) {}
};
Handle<MaxPooling1D> max_pooling1d(const Extents& pool_size = 2, const PoolingOptions& options = {});

class MaxPooling2D : public Pooling {
 public:
  explicit MaxPooling2D(const Extents& pool_size = 2, const PoolingOptions& options = {})
      : Pooling(2, Mode::max, pool_size, options) {}
};
Handle<MaxPooling2D> max_pooling2d(const Extents& pool_size = 2, const PoolingOptions& options = {});

class MaxPooling3D : public Pooling {
 public:
  explicit MaxPooling3D(const Extents& pool_size = 2, const PoolingOptions& options = {})
      : Pooling(3, Mode::max, pool_size, options) {}
};
Handle<MaxPooling3D> max_pooling3d(const Extents& pool_size = 2, const PoolingOptions& options = {});

class AveragePooling1D : public Pooling {
 public:
  explicit AveragePooling1D(const Extents& pool_size, const PoolingOptions& options = {})
      : Pooling(1, Mode::average, pool_size, options) {}
};
Handle<AveragePooling1D> average_pooling1d(const Extents& pool_size, const PoolingOptions& options = {});

class AveragePooling2D : public Pooling {
 public:
  explicit AveragePooling2D(const Extents& pool_size, const PoolingOptions& options = {})
      : Pooling(2, Mode::average, pool_size, options) {}
};
Handle<AveragePooling2D> average_pooling2d(const Extents& pool_size, const PoolingOptions& options = {});

class AveragePooling3D : public Pooling {
 public:
  explicit AveragePooling3D(const Extents& pool_size, const PoolingOptions& options = {})
      : Pooling(3, Mode::average, pool_size, options) {}
};
Handle<AveragePooling3D> average_pooling3d(const Extents& pool_size, const PoolingOptions& options = {});

struct GlobalPoolingOptions {
  ChannelOrder data_format = backend::image_data_format();
  bool keepdims = false;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Over all positions. GlobalAveragePooling1D leaves out the steps that are masked.
class GlobalPooling : public PoolingLayer {
 protected:
  GlobalPooling(int rank, Mode mode, const GlobalPoolingOptions& options);
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  bool keepdims_;
};

class GlobalMaxPooling1D : public GlobalPooling {
 public:
  explicit GlobalMaxPooling1D(const GlobalPoolingOptions& options = {}) : GlobalPooling(1, Mode::max, options) {}
};
Handle<GlobalMaxPooling1D> global_max_pooling1d(const GlobalPoolingOptions& options = {});

class GlobalMaxPooling2D : public GlobalPooling {
 public:
  explicit GlobalMaxPooling2D(const GlobalPoolingOptions& options = {}) : GlobalPooling(2, Mode::max, options) {}
};
Handle<GlobalMaxPooling2D> global_max_pooling2d(const GlobalPoolingOptions& options = {});

class GlobalMaxPooling3D : public GlobalPooling {
 public:
  explicit GlobalMaxPooling3D(const GlobalPoolingOptions& options = {}) : GlobalPooling(3, Mode::max, options) {}
};
Handle<GlobalMaxPooling3D> global_max_pooling3d(const GlobalPoolingOptions& options = {});

class GlobalAveragePooling1D : public GlobalPooling {
 public:
  explicit GlobalAveragePooling1D(const GlobalPoolingOptions& options = {})
      : GlobalPooling(1, Mode::average, options) {}
};
Handle<GlobalAveragePooling1D> global_average_pooling1d(const GlobalPoolingOptions& options = {});

class GlobalAveragePooling2D : public GlobalPooling {
 public:
  explicit GlobalAveragePooling2D(const GlobalPoolingOptions& options = {})
      : GlobalPooling(2, Mode::average, options) {}
};
Handle<GlobalAveragePooling2D> global_average_pooling2d(const GlobalPoolingOptions& options = {});

class GlobalAveragePooling3D : public GlobalPooling {
 public:
  explicit GlobalAveragePooling3D(const GlobalPoolingOptions& options = {})
      : GlobalPooling(3, Mode::average, options) {}
};
Handle<GlobalAveragePooling3D> global_average_pooling3d(const GlobalPoolingOptions& options = {});

/// Over the regions that give `output_size`. They overlap where it does not divide the input's, which must be known.
class AdaptivePooling : public PoolingLayer {
 protected:
  AdaptivePooling(int rank, Mode mode, const Extents& output_size, const SpatialOptions& options);
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  std::vector<std::int64_t> output_size_;
};

class AdaptiveMaxPooling1D : public AdaptivePooling {
 public:
  explicit AdaptiveMaxPooling1D(const Extents& output_size, const SpatialOptions& options = {})
      : AdaptivePooling(1, Mode::max, output_size, options) {}
};
Handle<AdaptiveMaxPooling1D> adaptive_max_pooling1d(const Extents& output_size, const SpatialOptions& options = {});

class AdaptiveMaxPooling2D : public AdaptivePooling {
 public:
  explicit AdaptiveMaxPooling2D(const Extents& output_size, const SpatialOptions& options = {})
      : AdaptivePooling(2, Mode::max, output_size, options) {}
};
Handle<AdaptiveMaxPooling2D> adaptive_max_pooling2d(const Extents& output_size, const SpatialOptions& options = {});

class AdaptiveMaxPooling3D : public AdaptivePooling {
 public:
  explicit AdaptiveMaxPooling3D(const Extents& output_size, const SpatialOptions& options = {})
      : AdaptivePooling(3, Mode::max, output_size, options) {}
};
Handle<AdaptiveMaxPooling3D> adaptive_max_pooling3d(const Extents& output_size, const SpatialOptions& options = {});

class AdaptiveAveragePooling1D : public AdaptivePooling {
 public:
  explicit AdaptiveAveragePooling1D(const Extents& output_size, const SpatialOptions& options = {})
      : AdaptivePooling(1, Mode::average, output_size, options) {}
};
Handle<AdaptiveAveragePooling1D> adaptive_average_pooling1d(const Extents& output_size,
                                                            const SpatialOptions& options = {});

class AdaptiveAveragePooling2D : public AdaptivePooling {
 public:
  explicit AdaptiveAveragePooling2D(const Extents& output_size, const SpatialOptions& options = {})
      : AdaptivePooling(2, Mode::average, output_size, options) {}
};
Handle<AdaptiveAveragePooling2D> adaptive_average_pooling2d(const Extents& output_size,
                                                            const SpatialOptions& options = {});

class AdaptiveAveragePooling3D : public AdaptivePooling {
 public:
  explicit AdaptiveAveragePooling3D(const Extents& output_size, const SpatialOptions& options = {})
      : AdaptivePooling(3, Mode::average, output_size, options) {}
};
Handle<AdaptiveAveragePooling3D> adaptive_average_pooling3d(const Extents& output_size,
                                                            const SpatialOptions& options = {});

}  // namespace tfcpp::keras::layers
