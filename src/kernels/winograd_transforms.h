#pragma once

#include "kernels/epilogue.h"
#include "kernels/window.h"

/// Winograd's algorithm makes a square tile of a 3 by 3 convolution from one product at each point of a square that is
/// two wider: 36 products for 16 pixels, or 16 for 4, where the direct way takes 9 for each.
namespace tfcpp::kernels {

/// Where transformed values are: a matrix for each point, with a row for each tile or input channel.
struct Points {
  /// The matrices are an odd number of cache lines apart, so that they fall in different sets.
  static Points at(float* data, std::int64_t rows, std::int64_t row_stride) {
    constexpr std::int64_t kLine = 16;
    return {data, row_stride, (ceil_div(rows * row_stride, kLine) | 1) * kLine};
  }

  float* data;
  std::int64_t row_stride;
  std::int64_t point_stride;
};

struct WinogradTransforms {
  /// `count` of the `filters` columns of a filter. It writes whole vectors.
  void (*filter)(const float* filter, std::int64_t channels, std::int64_t filters, std::int64_t count,
                 const Points& to);
  /// Tiles are numbered row by row through all images. `zeros` has one for each channel.
  void (*input)(const Window& window, const float* images, Band tiles, const float* zeros, const Points& to);
  /// Writes `count` of the `filters` channels of each pixel. Returns false if a sum is not finite.
  bool (*output)(const Window& window, const Points& from, Band tiles, std::int64_t filters, std::int64_t count,
                 const Finish& finish, float* out);

  void (*output_gradient)(const Window& window, const float* gradient, std::int64_t filters, Band tiles,
                          const float* zeros, const Points& to);
  /// Writes the `own` input channels. Returns false if a sum is not finite.
  bool (*filter_gradient)(const Points& from, Band own, std::int64_t channels, std::int64_t filters, float* out);
};

inline std::int64_t count_points(int tile) { return (tile + 2L) * (tile + 2L); }
inline std::int64_t count_tiles(const Window& window, std::int64_t tile) {
  return window.batch * ceil_div(window.height.output, tile) * ceil_div(window.width.output, tile);
}

/// For tiles of 2 or 4 pixels a side.
WinogradTransforms winograd_transforms(int tile);

}  // namespace tfcpp::kernels
