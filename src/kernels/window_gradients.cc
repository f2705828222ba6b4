#include "kernels/window_gradients.h"

#include "kernels/thread_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/window_gradients.cc"
#include <hwy/foreach_target.h>

#include "kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> d;

/// The output positions whose windows cover input position `at`.
HWY_INLINE Band covering(const Slide& slide, std::int64_t at) {
  const std::int64_t padded = at + slide.pad_before;
  return {padded < slide.size ? 0 : (padded - slide.size) / slide.stride + 1,
          std::min(padded / slide.stride + 1, slide.output)};
}

/// The output positions at which tap number `tap` is not over padding.
HWY_INLINE Band inside(const Slide& slide, std::int64_t tap) {
  const auto reaching = [&](std::int64_t at) {
    return ceil_div(std::max<std::int64_t>(at + slide.pad_before - tap, 0), slide.stride);
  };
  return {reaching(0), std::min(reaching(slide.input), slide.output)};
}

/// Writes each pixel of some lines of the images as a sum over the windows that cover it. `weight` gives the factor for
/// a window, a tap of it, and a vector of channels.
template <class Weight>
HWY_INLINE void gather_lines(const Window& geometry, Band lines, const float* gradient, float* out, Weight weight) {
  const Window window = geometry;
  const auto& [batch, height, width, channels] = window;
  out += lines.begin * width.input * channels;
  for (std::int64_t line = lines.begin; line < lines.end; ++line) {
    const float* image = gradient + line / height.input * window.output_pixels() * channels;
    const std::int64_t y = line % height.input;
    const Band down = covering(height, y);
    for (std::int64_t x = 0; x < width.input; ++x, out += channels) {
      const Band across = covering(width, x);
      for_each_vector(d, channels, [&](std::size_t c, auto access) HWY_ATTR {
        auto sum = hn::Zero(d);
        for (std::int64_t v = down.begin; v < down.end; ++v) {
          const std::int64_t first_tap =
              (y + height.pad_before - v * height.stride) * width.size + x + width.pad_before;
          for (std::int64_t u = across.begin; u < across.end; ++u) {
            sum = hn::MulAdd(access.load(image + (v * width.output + u) * channels + c),
                             weight(v, u, (first_tap - u * width.stride) * channels + c, access), sum);
          }
        }
        access.store(sum, out + c);
      });
    }
  }
}

void unaverage_lines(const Window& window, const Frame& frame, Band lines) {
  gather_lines(window, lines, frame.in<float>(1), frame.out<float>(),
               [&](std::int64_t v, std::int64_t u, std::int64_t, auto) HWY_ATTR {
                 return hn::Set(d, 1 / static_cast<float>((window.height.end(v) - window.height.begin(v)) *
                                                          (window.width.end(u) - window.width.begin(u))));
               });
}

void deconvolve_lines(const Window& window, const Frame& frame, Band lines) {
  gather_lines(window, lines, frame.in<float>(2), frame.out<float>(),
               [filter = frame.in<float>(1)](std::int64_t, std::int64_t, std::int64_t at, auto access)
                   HWY_ATTR { return access.load(filter + at); });
}

/// Adds the share of some lines of the gradient to `sums`.
void correlate_lines(const Window& geometry, const Frame& frame, Band lines, float* sums) {
  const Window window = geometry;
  const auto& [batch, height, width, channels] = window;
  for (std::int64_t line = lines.begin; line < lines.end; ++line) {
    const float* gradient = frame.in<float>(2) + line * width.output * channels;
    const std::int64_t v = line % height.output;
    for (std::int64_t y = height.begin(v); y < height.end(v); ++y) {
      const float* pixels = frame.in<float>(0) + (line / height.output * height.input + y) * width.input * channels;
      for (std::int64_t tap = 0; tap < width.size; ++tap) {
        float* sum = sums + ((y + height.pad_before - v * height.stride) * width.size + tap) * channels;
        const Band across = inside(width, tap);
        for_each_vector(d, channels, [&](std::size_t c, auto access) HWY_ATTR {
          const auto add = [&](std::int64_t u, auto to) HWY_ATTR {
            return hn::MulAdd(access.load(gradient + u * channels + c),
                              access.load(pixels + (u * width.stride + tap - width.pad_before) * channels + c), to);
          };
          // Two sums, so that one need not wait for the other.
          auto even = hn::Zero(d);
          auto odd = hn::Zero(d);
          std::int64_t u = across.begin;
          for (; u + 1 < across.end; u += 2) {
            even = add(u, even);
            odd = add(u + 1, odd);
          }
          if (u < across.end) even = add(u, even);
          access.store(hn::Add(access.load(sum + c), hn::Add(even, odd)), sum + c);
        });
      }
    }
  }
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {
namespace {

HWY_EXPORT(unaverage_lines);
HWY_EXPORT(deconvolve_lines);
HWY_EXPORT(correlate_lines);

Kernel over_input_lines(const Window& window, int threads, void (*write)(const Window&, const Frame&, Band)) {
  return {.run = [=, parts = threads_for(window.taps_applied(), threads)](const Frame& frame) {
    parallel_ranges(window.batch * window.height.input, parts,
                    [&](std::int64_t begin, std::int64_t end, int) { write(window, frame, {begin, end}); });
  }};
}

}  // namespace

Kernel average_pool_gradient(const Window& window, int threads) {
  return over_input_lines(window, threads, HWY_DYNAMIC_POINTER(unaverage_lines));
}

Kernel depthwise_input_gradient(const Window& window, int threads) {
  return over_input_lines(window, threads, HWY_DYNAMIC_POINTER(deconvolve_lines));
}

Kernel depthwise_filter_gradient(const Window& window, int threads) {
  const std::int64_t size = window.height.size * window.width.size * window.channels;
  const int parts = threads_for(window.taps_applied(), threads);
  const auto run = [=](const Frame& frame) {
    auto* sums = reinterpret_cast<float*>(frame.scratch);
    std::fill_n(sums, parts * size, 0.F);
    parallel_ranges(window.batch * window.height.output, parts, [&](std::int64_t begin, std::int64_t end, int part) {
      HWY_DYNAMIC_DISPATCH(correlate_lines)(window, frame, {begin, end}, sums + part * size);
    });
    std::copy_n(sums, size, frame.out<float>());
    for (int part = 1; part < parts; ++part)
      std::transform(sums + part * size, sums + (part + 1) * size, frame.out<float>(), frame.out<float>(), std::plus());
  };
  return {.run = run, .scratch_bytes = parts * size * sizeof(float)};
}

}  // namespace tfcpp::kernels
#endif
