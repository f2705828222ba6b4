#pragma once

#include <algorithm>
#include <cstdint>

namespace tfcpp::kernels {

/// How a window slides along one axis of an image.
struct Slide {
  std::int64_t input = 0;
  std::int64_t output = 0;
  std::int64_t size = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t pad_before = 0;

  std::int64_t span() const { return (size - 1) * dilation + 1; }
  std::int64_t pad_after() const {
    return std::max<std::int64_t>((output - 1) * stride + span() - input - pad_before, 0);
  }
  std::int64_t padded() const { return pad_before + input + pad_after(); }
  /// The input positions that the window covers at output position `at`, without the padding.
  std::int64_t begin(std::int64_t at) const { return std::max<std::int64_t>(at * stride - pad_before, 0); }
  std::int64_t end(std::int64_t at) const { return std::min(at * stride - pad_before + span(), input); }
};

/// A window over float32 images that are stored as batch, height, width, channels.
struct Window {
  std::int64_t batch = 0;
  Slide height;
  Slide width;
  std::int64_t channels = 0;

  std::int64_t input_pixels() const { return height.input * width.input; }
  std::int64_t output_pixels() const { return height.output * width.output; }
  /// How many times a tap meets a channel.
  std::int64_t taps_applied() const { return batch * output_pixels() * channels * height.size * width.size; }
  bool is_padded() const { return height.pad_before + height.pad_after() + width.pad_before + width.pad_after() > 0; }
};

}  // namespace tfcpp::kernels
