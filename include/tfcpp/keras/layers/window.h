#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/keras/settings.h"

/// What the layers on spatial axes share. Their inputs are the batch, one to three such axes and the channels, or with
/// "channels_first" the batch, the channels and those axes.
namespace tfcpp::keras::layers {

struct SpatialOptions {
  ChannelOrder data_format = backend::image_data_format();
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};

/// How a kernel or a pool slides. Each list has a number for each spatial axis.
struct Window {
  std::vector<std::int64_t> size;
  std::vector<std::int64_t> strides;
  Padding padding = Padding::valid;
  std::vector<std::int64_t> dilation_rate;

  int rank() const { return static_cast<int>(size.size()); }
  /// How far it reaches along an axis, with the gaps that dilation leaves.
  std::int64_t span(int axis) const { return (size[axis] - 1) * dilation_rate[axis] + 1; }
};

}  // namespace tfcpp::keras::layers
