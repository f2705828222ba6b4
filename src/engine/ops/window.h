#pragma once

#include "core/op_view.h"
#include "kernels/window.h"

namespace tfcpp::engine {

/// The window of a convolution or a pool over `images`, from the op's attributes. Sizes may be unknown.
/// Nothing if it is not a plain window over height and width.
std::optional<kernels::Window> window_of(const OpView& view, const Shape& images, std::int64_t height,
                                         std::int64_t width);

inline Shape output_shape(const kernels::Window& window, std::int64_t channels) {
  return {window.batch, window.height.output, window.width.output, channels};
}

/// The same, with the size that a pool's attributes give.
std::optional<kernels::Window> pool_window(const OpView& view, const Shape& images);

}  // namespace tfcpp::engine
