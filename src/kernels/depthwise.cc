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

// Each sum waits for its last product, so it takes this many to keep the multipliers busy.
constexpr int kPixels = 8;

/// Computes neighbouring pixels, which share their loads. For each `Taps` taps of the filter, `inputs` has the pixels
/// under them, of which each output's start `Stride` further on.
template <int Taps, int Stride>
HWY_INLINE void convolve_pixels(std::span<const float* const> inputs, const float* filter, std::int64_t channels,
                                std::int64_t count, const Finish& finish, float* out) {
  constexpr int kInputs = (kPixels - 1) * Stride + Taps;
  const Floats d;
  for_each_vector(d, channels, [&](std::size_t channel, auto access) HWY_ATTR {
    Vector sums[kPixels];  // NOLINT(modernize-avoid-c-arrays)
    unrolled<kPixels>([&](auto p) HWY_ATTR { sums[p] = hn::Zero(d); });
    const float* taps = filter + channel;
    for (auto row = inputs.begin(); row != inputs.end(); row += kInputs, taps += Taps * channels) {
      Vector values[kInputs];  // NOLINT(modernize-avoid-c-arrays)
      unrolled<kInputs>([&](auto i) HWY_ATTR { values[i] = access.load(row[i] + channel); });
      unrolled<Taps>([&](auto tap) HWY_ATTR {
        const Vector weight = access.load(taps + tap * channels);
        unrolled<kPixels>([&](auto p) HWY_ATTR { sums[p] = hn::MulAdd(values[p * Stride + tap], weight, sums[p]); });
      });
    }
    const Finisher finisher(finish, channel, access);
    unrolled<kPixels>([&](auto p) HWY_ATTR {
      if (p < count) finisher.store(sums[p], out + p * channels + channel, p * channels + channel);
    });
  });
}

/// With one tap at a time, it takes any window. As in TensorFlow, padding is multiplied like any other zero.
template <int Taps, int Stride>
HWY_NOINLINE HWY_FLATTEN void convolve_lines(const Window& geometry, const Frame& frame, Band lines,
                                             const Finish& finish, const float* zeros, const float** inputs) {
  constexpr int kInputs = (kPixels - 1) * Stride + Taps;
  const auto [batch, height, width, channels] = geometry;
  const std::int64_t spacing = Taps == 1 ? width.stride : 1;
  const std::int64_t taps_across = Taps == 1 ? width.size : 1;
  for (std::int64_t line = lines.begin; line < lines.end; ++line) {
    const float* image = frame.in<float>(0) + line / height.output * height.input * width.input * channels;
    const std::int64_t top = line % height.output * height.stride - height.pad_before;
    for (std::int64_t x = 0; x < width.output; x += kPixels) {
      const float** next = inputs;
      for (std::int64_t y = top; y < top + height.span(); y += height.dilation) {
        const std::uint64_t length = y >= 0 && y < height.input ? width.input : 0;
        for (std::int64_t tap = 0; tap < taps_across; ++tap) {
          const std::int64_t left = x * width.stride - width.pad_before + tap * width.dilation;
          unrolled<kInputs>([&, channels = channels, across = width.input](auto i) HWY_ATTR {
            const std::int64_t at = left + i * spacing;
            *next++ = static_cast<std::uint64_t>(at) < length ? image + (y * across + at) * channels : zeros;
          });
        }
      }
      const std::int64_t offset = (line * width.output + x) * channels;
      convolve_pixels<Taps, Stride>({inputs, next}, frame.in<float>(1), channels, width.output - x,
                                    finish.from(0, offset), frame.out<float>() + offset);
    }
  }
}

auto choose_depthwise_loop(const Slide& width) {
  const auto is = [&](int size, int stride) {
    return width.size == size && width.stride == stride && width.dilation == 1;
  };
  return is(3, 1)   ? convolve_lines<3, 1>
         : is(3, 2) ? convolve_lines<3, 2>
         : is(5, 1) ? convolve_lines<5, 1>
         : is(5, 2) ? convolve_lines<5, 2>
         : is(7, 1) ? convolve_lines<7, 1>
                    : convolve_lines<1, 1>;
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {

HWY_EXPORT(choose_depthwise_loop);

Kernel depthwise_convolution(const Window& window, const ProductOptions& options) {
  const std::int64_t lines = window.batch * window.height.output;
  const std::int64_t taps = window.height.size * window.width.size;
  const int parts = threads_for(window.taps_applied(), options.threads);
  const std::size_t table_bytes = aligned(taps * HWY_NAMESPACE::kPixels * sizeof(float*));
  const auto run = [=, zeros = std::vector<float>(window.channels),
                    loop = HWY_DYNAMIC_DISPATCH(choose_depthwise_loop)(window.width)](const Frame& frame) {
    parallel_ranges(lines, parts, [&](std::int64_t begin, std::int64_t end, int part) {
      loop(window, frame, {begin, end}, options.epilogue.in(frame), zeros.data(),
           reinterpret_cast<const float**>(frame.scratch + part * table_bytes));
    });
  };
  return {.run = run, .scratch_bytes = parts * table_bytes, .overwrites = options.epilogue.overwrites()};
}

}  // namespace tfcpp::kernels
#endif
