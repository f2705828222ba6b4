#include <span>

#include "kernels/convolution.h"
#include "kernels/thread_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/depthwise.cc"
#include <hwy/foreach_target.h>

#include "kernels/epilogue-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

/// One line of the result.
struct Line {
  Slide width;
  std::int64_t channels;
  std::span<const float* const> inputs;  // The line under each row of the window.
  const float* filter;
  Finish finish;
  float* out;
};

/// Computes neighbouring pixels, which share each load of the filter. Only at the `Edge` may a tap be on padding. As in
/// TensorFlow, that is multiplied like any other zero.
template <int Pixels, bool Edge>
HWY_INLINE void convolve_pixels(const Line& line, std::int64_t x) {
  const Floats d;
  const std::int64_t channels = line.channels;
  const std::int64_t pixel_stride = line.width.stride * channels;
  for_each_vector(d, channels, [&](std::size_t channel, auto access) HWY_ATTR {
    Vector sums[Pixels];  // NOLINT(modernize-avoid-c-arrays)
    unrolled<Pixels>([&](auto p) HWY_ATTR { sums[p] = hn::Zero(d); });
    const float* filter = line.filter + channel;
    for (const float* input : line.inputs) {
      std::int64_t at = x * line.width.stride - line.width.pad_before;
      for (std::int64_t tap = 0; tap < line.width.size; ++tap, filter += channels, at += line.width.dilation) {
        const Vector weight = access.load(filter);
        const bool outside = Edge && (at < 0 || at >= line.width.input);
        unrolled<Pixels>([&](auto p) HWY_ATTR {
          const Vector value = outside ? hn::Zero(d) : access.load(input + at * channels + channel + p * pixel_stride);
          sums[p] = hn::MulAdd(value, weight, sums[p]);
        });
      }
    }
    const Finisher finisher(line.finish, channel, access);
    unrolled<Pixels>([&](auto p) HWY_ATTR {
      const std::int64_t offset = (x + p) * channels + channel;
      finisher.store(sums[p], line.out + offset, offset);
    });
  });
}

HWY_FLATTEN void convolve_line(const Window& window, std::span<const float* const> inputs, const float* filter,
                               const Finish& finish, float* out) {
  const Line line{window.width, window.channels, inputs, filter, finish, out};
  const Slide& width = line.width;
  const std::int64_t room = width.input + width.pad_before - width.span();
  const std::int64_t inner_end = room < 0 ? 0 : std::min(room / width.stride + 1, width.output);
  std::int64_t x = 0;
  for (; x < width.output && x * width.stride < width.pad_before; ++x) convolve_pixels<1, true>(line, x);
  for (; x + 6 <= inner_end; x += 6) convolve_pixels<6, false>(line, x);
  for (; x + 2 <= inner_end; x += 2) convolve_pixels<2, false>(line, x);
  for (; x < width.output; ++x) convolve_pixels<1, true>(line, x);
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {

HWY_EXPORT(convolve_line);

Kernel depthwise_convolution(const Window& window, const ProductOptions& options) {
  const std::int64_t lines = window.batch * window.height.output;
  const std::int64_t in_size = window.width.input * window.channels;
  const std::int64_t out_size = window.width.output * window.channels;
  const int parts = threads_for(lines * out_size * window.height.size * window.width.size, options.threads);
  const auto run = [=, zeros = std::vector<float>(in_size)](const Frame& frame) {
    parallel_ranges(lines, parts, [&](std::int64_t begin, std::int64_t end, int) {
      const Slide& height = window.height;
      SmallVector<const float*, 8> inputs(height.size, nullptr);
      for (std::int64_t line = begin; line < end; ++line) {
        const float* image = frame.in<float>(0) + line / height.output * height.input * in_size;
        std::int64_t y = line % height.output * height.stride - height.pad_before;
        for (const float*& input : inputs) {
          input = y < 0 || y >= height.input ? zeros.data() : image + y * in_size;
          y += height.dilation;
        }
        HWY_DYNAMIC_DISPATCH(convolve_line)(window, inputs, frame.in<float>(1),
                                            options.epilogue.in(frame).from(0, line * out_size),
                                            frame.out<float>() + line * out_size);
      }
    });
  };
  return {.run = run, .overwrites = options.epilogue.overwrites()};
}

}  // namespace tfcpp::kernels
#endif
