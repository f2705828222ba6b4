#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tfcpp/keras/layer.h"
#include "tfcpp/keras/layers/window.h"
#include "tfcpp/ops/image.h"

/// Layers that pad, crop or enlarge the spatial axes.
namespace tfcpp::keras::layers {

/// Amounts at the ends of the spatial axes: `1` for every end, `{1, 2}` for both ends of each axis, or
/// `{{0, 1}, {2, 3}}` for each end. With one axis, `{1, 2}` is its two ends.
class Margins {
 public:
  using Pairs = std::vector<std::array<std::int64_t, 2>>;

  template <std::integral T>
  Margins(T amount) : items_{Extents(amount)} {}
  Margins(std::initializer_list<Extents> items) : items_(items) {}

  /// The amounts before and after each of `rank` axes. `what` names the argument in an error.
  Pairs expand(int rank, std::string_view what) const;
  Config get_config() const;
  static Margins from_config(const Config& config);

 private:
  std::vector<Extents> items_;
};

class ZeroPadding : public Layer {
 protected:
  ZeroPadding(int rank, const Margins& padding, const SpatialOptions& options);
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  Margins::Pairs padding_;
  ChannelOrder order_;
};

class ZeroPadding1D : public ZeroPadding {
 public:
  explicit ZeroPadding1D(const Margins& padding = 1, const SpatialOptions& options = {})
      : ZeroPadding(1, padding, options) {}
};
Handle<ZeroPadding1D> zero_padding1d(const Margins& padding = 1, const SpatialOptions& options = {});

class ZeroPadding2D : public ZeroPadding {
 public:
  explicit ZeroPadding2D(const Margins& padding = 1, const SpatialOptions& options = {})
      : ZeroPadding(2, padding, options) {}
};
Handle<ZeroPadding2D> zero_padding2d(const Margins& padding = 1, const SpatialOptions& options = {});

class ZeroPadding3D : public ZeroPadding {
 public:
  explicit ZeroPadding3D(const Margins& padding = 1, const SpatialOptions& options = {})
      : ZeroPadding(3, padding, options) {}
};
Handle<ZeroPadding3D> zero_padding3d(const Margins& padding = 1, const SpatialOptions& options = {});

class Cropping : public Layer {
 protected:
  Cropping(int rank, const Margins& cropping, const SpatialOptions& options);
  /// Cropping1D has no `data_format`: its channels are last.
  Cropping(int rank, const Margins& cropping, const LayerOptions& options);
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  Margins::Pairs cropping_;
  ChannelOrder order_;
};

class Cropping1D : public Cropping {
 public:
  explicit Cropping1D(const Margins& cropping = 1, const LayerOptions& options = {}) : Cropping(1, cropping, options) {}
};
Handle<Cropping1D> cropping1d(const Margins& cropping = 1, const LayerOptions& options = {});

class Cropping2D : public Cropping {
 public:
  explicit Cropping2D(const Margins& cropping = 0, const SpatialOptions& options = {})
      : Cropping(2, cropping, options) {}
};
Handle<Cropping2D> cropping2d(const Margins& cropping = 0, const SpatialOptions& options = {});

class Cropping3D : public Cropping {
 public:
  explicit Cropping3D(const Margins& cropping = 1, const SpatialOptions& options = {})
      : Cropping(3, cropping, options) {}
};
Handle<Cropping3D> cropping3d(const Margins& cropping = 1, const SpatialOptions& options = {});

struct UpSampling2DOptions {
  ChannelOrder data_format = backend::image_data_format();
  image::ResizeMethod interpolation = image::ResizeMethod::nearest;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Multiplies the size of each spatial axis, by repeating its elements unless it is told to interpolate.
class UpSampling : public Layer {
 protected:
  UpSampling(std::int64_t size, const LayerOptions& options);
  UpSampling(const Extents& size, const UpSampling2DOptions& options);
  UpSampling(const Extents& size, const SpatialOptions& options);
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  UpSampling(const LayerSetup& setup, int rank, const Extents& size, ChannelOrder order,
             image::ResizeMethod interpolation = image::ResizeMethod::nearest);

  std::vector<std::int64_t> factors_;
  ChannelOrder order_;
  image::ResizeMethod interpolation_;
};

class UpSampling1D : public UpSampling {
 public:
  explicit UpSampling1D(std::int64_t size = 2, const LayerOptions& options = {}) : UpSampling(size, options) {}
};
Handle<UpSampling1D> up_sampling1d(std::int64_t size = 2, const LayerOptions& options = {});

class UpSampling2D : public UpSampling {
 public:
  explicit UpSampling2D(const Extents& size = 2, const UpSampling2DOptions& options = {}) : UpSampling(size, options) {}
};
Handle<UpSampling2D> up_sampling2d(const Extents& size = 2, const UpSampling2DOptions& options = {});

class UpSampling3D : public UpSampling {
 public:
  explicit UpSampling3D(const Extents& size = 2, const SpatialOptions& options = {}) : UpSampling(size, options) {}
};
Handle<UpSampling3D> up_sampling3d(const Extents& size = 2, const SpatialOptions& options = {});

}  // namespace tfcpp::keras::layers
