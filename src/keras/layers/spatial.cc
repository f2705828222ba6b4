#include "tfcpp/keras/layers/spatial.h"

#include "keras/config/builtin.h"
#include "keras/layers/spatial_axes.h"

namespace tfcpp::keras {
namespace layers {

Margins::Pairs Margins::expand(int rank, std::string_view what) const {
  const auto is_number = [](const Extents& item) { return item.list().size() == 1; };
  std::vector<Extents> axes = items_;
  if (axes.size() == 1 && is_number(axes[0])) axes.resize(rank, items_[0]);
  if (rank == 1 && axes.size() == 2 && is_number(axes[0]) && is_number(axes[1]))
    axes = {Extents{items_[0].list()[0], items_[1].list()[0]}};

  Pairs pairs;
  for (const Extents& axis : axes) {
    const auto& ends = axis.list();
    require_int32(ends, what);
    if (ends.empty() || ends.size() > 2 || ends.front() < 0 || ends.back() < 0) break;
    pairs.push_back({ends.front(), ends.back()});
  }
  if (std::ssize(axes) == rank && std::ssize(pairs) == rank) return pairs;
  throw InvalidArgumentError("Expected ", what, " to be a number, or for each of ", rank,
                             " axes a number or a pair, none of them negative. Got ", get_config());
}

Config Margins::get_config() const { return items_.size() == 1 ? to_config(items_[0]) : to_config(items_); }

Margins Margins::from_config(const Config& config) {
  Margins margins{};
  margins.items_ = keras::from_config<std::vector<Extents>>(config);
  return margins;
}

ZeroPadding::ZeroPadding(int rank, const Margins& padding, const SpatialOptions& options)
    : Layer(layer_setup(options, "padding", padding)),
      padding_(padding.expand(rank, "padding")),
      order_(options.data_format) {
  set_input_spec(InputSpec{.ndim = rank + 2});
}

Tensor ZeroPadding::call(const Tensor& inputs, const CallOptions& /*options*/) {
  return pad_with_zeros(inputs, padding_, order_);
}

Cropping::Cropping(int rank, const Margins& cropping, const SpatialOptions& options)
    : Layer(layer_setup(options, "cropping", cropping)),
      cropping_(cropping.expand(rank, "cropping")),
      order_(options.data_format) {
  set_input_spec(InputSpec{.ndim = rank + 2});
}

Cropping::Cropping(int rank, const Margins& cropping, const LayerOptions& options)
    : Layer(layer_setup(options, "cropping", cropping)),
      cropping_(cropping.expand(rank, "cropping")),
      order_(ChannelOrder::channels_last) {
  set_input_spec(InputSpec{.ndim = rank + 2});
}

Tensor Cropping::call(const Tensor& inputs, const CallOptions& /*options*/) {
  std::vector<Index> kept(first_spatial_axis(order_), all);
  for (const auto& [before, after] : cropping_) {
    const std::int64_t size = inputs.shape().has_rank() ? inputs.shape()[std::ssize(kept)] : -1;
    if (size >= 0 && size <= before + after)
      throw InvalidArgumentError("cropping ", before, " and ", after, " leaves nothing of axis ", kept.size());
    kept.push_back(slice(before, after == 0 ? Index::Bound() : -after));
  }
  return inputs.subscript(kept);
}

UpSampling::UpSampling(const LayerSetup& setup, int rank, const Extents& size, ChannelOrder order,
                       image::ResizeMethod interpolation)
    : Layer(setup), factors_(size.expand(rank, "size")), order_(order), interpolation_(interpolation) {
  require_int32(factors_, "size");
  set_input_spec(InputSpec{.ndim = rank + 2});
}
UpSampling::UpSampling(std::int64_t size, const LayerOptions& options)
    : UpSampling(layer_setup(options, "size", size), 1, size, ChannelOrder::channels_last) {}
UpSampling::UpSampling(const Extents& size, const UpSampling2DOptions& options)
    : UpSampling(layer_setup(options, "size", size), 2, size, options.data_format, options.interpolation) {}
UpSampling::UpSampling(const Extents& size, const SpatialOptions& options)
    : UpSampling(layer_setup(options, "size", size), 3, size, options.data_format) {}

Tensor UpSampling::call(const Tensor& inputs, const CallOptions& /*options*/) {
  return enlarge(inputs, factors_, order_, interpolation_);
}

Handle<ZeroPadding1D> zero_padding1d(const Margins& padding, const SpatialOptions& options) {
  return make<ZeroPadding1D>(padding, options);
}
Handle<ZeroPadding2D> zero_padding2d(const Margins& padding, const SpatialOptions& options) {
  return make<ZeroPadding2D>(padding, options);
}
Handle<ZeroPadding3D> zero_padding3d(const Margins& padding, const SpatialOptions& options) {
  return make<ZeroPadding3D>(padding, options);
}
Handle<Cropping1D> cropping1d(const Margins& cropping, const LayerOptions& options) {
  return make<Cropping1D>(cropping, options);
}
Handle<Cropping2D> cropping2d(const Margins& cropping, const SpatialOptions& options) {
  return make<Cropping2D>(cropping, options);
}
Handle<Cropping3D> cropping3d(const Margins& cropping, const SpatialOptions& options) {
  return make<Cropping3D>(cropping, options);
}
Handle<UpSampling1D> up_sampling1d(std::int64_t size, const LayerOptions& options) {
  return make<UpSampling1D>(size, options);
}
Handle<UpSampling2D> up_sampling2d(const Extents& size, const UpSampling2DOptions& options) {
  return make<UpSampling2D>(size, options);
}
Handle<UpSampling3D> up_sampling3d(const Extents& size, const SpatialOptions& options) {
  return make<UpSampling3D>(size, options);
}

}  // namespace layers

ClassList spatial_classes() {
  return {
      builtin<layers::zero_padding1d>(Defaulted("padding", 1)),
      builtin<layers::zero_padding2d>(Defaulted("padding", 1)),
      builtin<layers::zero_padding3d>(Defaulted("padding", 1)),
      builtin<layers::cropping1d>(Defaulted("cropping", 1)),
      builtin<layers::cropping2d>(Defaulted("cropping", 0)),
      builtin<layers::cropping3d>(Defaulted("cropping", 1)),
      builtin<layers::up_sampling1d>(Defaulted("size", 2)),
      builtin<layers::up_sampling2d>(Defaulted("size", 2)),
      builtin<layers::up_sampling3d>(Defaulted("size", 2)),
  };
}

}  // namespace tfcpp::keras
