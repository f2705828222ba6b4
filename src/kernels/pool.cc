#include "kernels/pool.h"

#include "kernels/thread_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pool.cc"
#include <hwy/foreach_target.h>

#include "kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

using D = hn::ScalableTag<float>;

/// The input pixels under one output pixel.
struct Patch {
  HWY_INLINE Patch(const Window& window, std::int64_t y, std::int64_t x)
      : column_stride(window.channels),
        row_stride(window.width.input * window.channels),
        first((window.height.begin(y) * window.width.input + window.width.begin(x)) * window.channels),
        rows(window.height.end(y) - window.height.begin(y)),
        columns(window.width.end(x) - window.width.begin(x)) {}

  /// Calls `visit(offset)` for each pixel, row by row.
  template <class Visit>
  HWY_INLINE void for_each(Visit visit) const {
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < columns; ++column)
        visit(first + row * row_stride + column * column_stride);
    }
  }

  std::int64_t column_stride, row_stride, first, rows, columns;
};

/// Calls `pool(patch, load)` for each vector of each pixel of one line of the result.
template <class Pool>
HWY_INLINE void pool_line(const Window& geometry, const float* image, std::int64_t y, float* out, Pool pool) {
  const Window window = geometry;  // A local copy stays in registers across the stores.
  for (std::int64_t x = 0; x < window.width.output; ++x, out += window.channels) {
    const Patch patch(window, y, x);
    for_each_vector(D(), window.channels, [&](std::size_t c, auto access) HWY_ATTR {
      access.store(pool(patch, [&](std::int64_t at) HWY_ATTR { return access.load(image + at + c); }), out + c);
    });
  }
}

/// As in TensorFlow, NaN is passed over, and the result is never below the lowest finite number.
void max_pool_line(const Window& window, const float* image, std::int64_t y, float* out) {
  pool_line(window, image, y, out, [](const Patch& patch, auto load) HWY_ATTR {
    auto best = hn::Set(D(), std::numeric_limits<float>::lowest());
    // x86's maximum gives its second operand if the first is NaN.
    patch.for_each([&](std::int64_t at) HWY_ATTR { best = hn::Max(load(at), best); });
    return best;
  });
}

/// Padding does not count.
void average_pool_line(const Window& window, const float* image, std::int64_t y, float* out) {
  pool_line(window, image, y, out, [](const Patch& patch, auto load) HWY_ATTR {
    auto sum = hn::Zero(D());
    patch.for_each([&](std::int64_t at) HWY_ATTR { sum = hn::Add(sum, load(at)); });
    return hn::Mul(sum, hn::Set(D(), 1 / static_cast<float>(patch.rows * patch.columns)));
  });
}

void unpool_image(const Window& geometry, const float* image, const float* gradient, float* out) {
  const Window window = geometry;
  const hn::RebindToSigned<D> di;
  const std::int64_t row_size = window.width.input * window.channels;
  std::int64_t cleared_rows = 0;
  // Rows are cleared just before they are added to, while they are in the nearest cache.
  const auto clear_up_to = [&](std::int64_t row) HWY_ATTR {
    std::fill(out + cleared_rows * row_size, out + row * row_size, 0.F);
    cleared_rows = row;
  };
  for (std::int64_t y = 0; y < window.height.output; ++y) {
    clear_up_to(window.height.end(y));
    for (std::int64_t x = 0; x < window.width.output; ++x, gradient += window.channels) {
      const Patch patch(window, y, x);
      for_each_vector(D(), window.channels, [&](std::size_t c, auto access) HWY_ATTR {
        const auto label = [&](std::int64_t at) HWY_ATTR { return hn::Set(di, static_cast<std::int32_t>(at)); };
        auto best = access.load(image + patch.first + c);
        auto winner = label(patch.first);
        patch.for_each([&](std::int64_t at) HWY_ATTR {
          const auto value = access.load(image + at + c);
          const auto better = hn::Gt(value, best);
          best = hn::IfThenElse(better, value, best);
          winner = hn::IfThenElse(hn::RebindMask(di, better), label(at), winner);
        });
        const auto arriving = access.load(gradient + c);
        patch.for_each([&](std::int64_t at) HWY_ATTR {
          const auto won = hn::RebindMask(D(), hn::Eq(winner, label(at)));
          access.store(hn::Add(access.load(out + at + c), hn::IfThenElseZero(won, arriving)), out + at + c);
        });
      });
    }
  }
  clear_up_to(window.height.input);
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {
namespace {

HWY_EXPORT(max_pool_line);
HWY_EXPORT(average_pool_line);
HWY_EXPORT(unpool_image);

template <class PoolLine>
Kernel pool(const Window& window, int threads, PoolLine pool_line) {
  return {.run = [=, parts = threads_for(window.taps_applied(), threads)](const Frame& frame) {
    parallel_ranges(window.batch * window.height.output, parts, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t row = begin; row < end; ++row) {
        const float* image = frame.in<float>(0) + row / window.height.output * window.input_pixels() * window.channels;
        pool_line(window, image, row % window.height.output,
                  frame.out<float>() + row * window.width.output * window.channels);
      }
    });
  }};
}

}  // namespace

Kernel max_pool(const Window& window, int threads) { return pool(window, threads, HWY_DYNAMIC_POINTER(max_pool_line)); }

Kernel average_pool(const Window& window, int threads) {
  return pool(window, threads, HWY_DYNAMIC_POINTER(average_pool_line));
}

Kernel max_pool_gradient(const Window& window, int threads) {
  return {.run = [window, parts = threads_for(window.taps_applied(), threads)](const Frame& frame) {
    parallel_ranges(window.batch, parts, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t image = begin; image < end; ++image) {
        const std::int64_t offset = image * window.input_pixels() * window.channels;
        HWY_DYNAMIC_DISPATCH(unpool_image)(window, frame.in<float>(0) + offset,
                                           frame.in<float>(2) + image * window.output_pixels() * window.channels,
                                           frame.out<float>() + offset);
      }
    });
  }};
}

}  // namespace tfcpp::kernels
#endif
