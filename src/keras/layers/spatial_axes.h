#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tfcpp/keras/settings.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/image.h"

/// Finding, moving and scaling the spatial axes of a batch.
namespace tfcpp::keras::layers {

inline int first_spatial_axis(ChannelOrder order) { return order == ChannelOrder::channels_first ? 2 : 1; }
inline int channel_axis(ChannelOrder order) { return order == ChannelOrder::channels_first ? 1 : -1; }

/// A value for every axis, from those for the spatial ones and one for the batch and the channels.
template <class T>
std::vector<T> on_all_axes(std::vector<T> spatial, const T& other, ChannelOrder order = ChannelOrder::channels_last) {
  spatial.insert(spatial.begin(), other);
  spatial.insert(order == ChannelOrder::channels_first ? spatial.begin() : spatial.end(), other);
  return spatial;
}

/// Throws unless each number fits the int32 that ops take sizes in.
void require_int32(const std::vector<std::int64_t>& numbers, std::string_view what);

// For a batch with `rank` spatial axes. Each does nothing if `order` is "channels_last".
Tensor to_channels_last(const Tensor& x, int rank, ChannelOrder order);
Tensor from_channels_last(const Tensor& x, int rank, ChannelOrder order);

/// The shape of `x`, with each size multiplied by its factor and then increased by its offset.
class ScaledShape {
 public:
  ScaledShape(const Tensor& x, const std::vector<std::int64_t>& factors, const std::vector<std::int64_t>& offsets);

  /// A constant, if they are known.
  const Tensor& sizes() const { return sizes_; }
  /// `y`, which has this shape, after telling the graph what is known of it.
  Tensor describe(const Tensor& y) const;

 private:
  Shape known_;
  Tensor sizes_;
};

/// `amounts` are those before and after each spatial axis.
Tensor pad_with_zeros(const Tensor& x, const std::vector<std::array<std::int64_t, 2>>& amounts, ChannelOrder order);

/// `x`, whose rank is known, with each element `times` in a row along `axis`.
Tensor repeat_along(const Tensor& x, int axis, std::int64_t times);

/// Multiplies the size of each spatial axis. Only "nearest" takes other than two of them.
Tensor enlarge(const Tensor& x, const std::vector<std::int64_t>& factors, ChannelOrder order,
               image::ResizeMethod interpolation);

}  // namespace tfcpp::keras::layers
