#include <array>

#include "kernels/convolution.h"
#include "kernels/onednn_convolution.h"
#include "kernels/winograd.h"

namespace tfcpp::kernels {
namespace {

/// The window that goes from the output's gradient back to the images, for a stride of 1.
Window reversed(const Window& window, std::int64_t filters) {
  const auto reverse = [](Slide slide) {
    std::swap(slide.input, slide.output);
    slide.pad_before = slide.span() - 1 - slide.pad_before;
    return slide;
  };
  return {window.batch, reverse(window.height), reverse(window.width), filters};
}

/// Turns the filter by half a circle, and swaps its input and output channels.
void flip(const float* filter, std::int64_t taps, std::int64_t channels, std::int64_t filters, float* out) {
  for (std::int64_t tap = taps; tap-- > 0;) {
    for (std::int64_t column = 0; column < filters; ++column) {
      for (std::int64_t row = 0; row < channels; ++row) *out++ = filter[(tap * channels + row) * filters + column];
    }
  }
}

}  // namespace

Kernel convolution_input_gradient(const Window& window, std::int64_t filters, int threads) {
  const Window back = reversed(window, filters);
  const ProductOptions options{.steady_weights = true, .threads = threads};
  if (winograd_tile(back, window.channels, options) == 0) return onednn_input_gradient(window, filters, threads);

  const Kernel forward = convolution(back, window.channels, 1, options);
  const std::int64_t taps = window.height.size * window.width.size;
  const std::size_t flipped = aligned(forward.packings[0].bytes);  // Where it is kept, after the forward packing.
  const auto pack = [=](const void* filter, std::byte* packed) {
    flip(static_cast<const float*>(filter), taps, window.channels, filters, reinterpret_cast<float*>(packed + flipped));
    forward.packings[0].pack(packed + flipped, packed);
  };
  const auto run = [=](const Frame& frame) {
    const std::array<const void*, 2> inputs{frame.inputs[2], frame.packed[0] + flipped};
    forward.run({inputs.data(), frame.outputs, frame.scratch, frame.packed});
  };
  return {.run = run,
          .scratch_bytes = forward.scratch_bytes,
          .packings = {{1, flipped + taps * window.channels * filters * sizeof(float), "", pack}}};
}

Kernel convolution_filter_gradient(const Window& window, std::int64_t filters, int threads) {
  const auto direct = [=] { return onednn_filter_gradient(window, filters, threads); };
  const int tile = winograd_tile(window, filters, {.threads = threads});
  return tile == 0 ? direct() : winograd_filter_gradient(window, filters, tile, threads, direct);
}

}  // namespace tfcpp::kernels
