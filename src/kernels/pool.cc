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
using Indices = hn::RebindToSigned<D>;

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

HWY_INLINE auto label(std::int64_t at) { return hn::Set(Indices(), static_cast<std::int32_t>(at)); }

/// The first of a patch's greatest values, for a vector of channels.
struct Winner {
  template <class Access>
  HWY_INLINE Winner(const Patch& patch, const float* image, Access access)
      : value(access.load(image + patch.first)), place(label(patch.first)) {
    patch.for_each([&](std::int64_t at) HWY_ATTR {
      const auto other = access.load(image + at);
      const auto better = hn::Gt(other, value);
      value = hn::IfThenElse(better, other, value);
      place = hn::IfThenElse(hn::RebindMask(Indices(), better), label(at), place);
    });
  }

  HWY_INLINE auto gradient(hn::Vec<D> arriving, bool after_relu) const {
    return after_relu ? hn::Mul(arriving, hn::IfThenElseZero(hn::Gt(value, hn::Zero(D())), hn::Set(D(), 1))) : arriving;
  }

  hn::Vec<D> value;
  hn::Vec<Indices> place;
};

void find_winners(const Window& geometry, bool after_relu, const float* image, const float* gradient, float* values,
                  float* places) {
  const Window window = geometry;
  for (std::int64_t y = 0, at = 0; y < window.height.output; ++y) {
    for (std::int64_t x = 0; x < window.width.output; ++x, at += window.channels) {
      const Patch patch(window, y, x);
      for_each_vector(D(), window.channels, [&](std::size_t c, auto access) HWY_ATTR {
        const Winner winner(patch, image + c, access);
        access.store(winner.gradient(access.load(gradient + at + c), after_relu), values + at + c);
        // The place is a whole number of pixels, so rounding makes the quotient exact.
        const auto pixel =
            hn::Mul(hn::ConvertTo(D(), winner.place), hn::Set(D(), 1 / static_cast<float>(window.channels)));
        access.store(hn::BitCast(D(), hn::NearestInt(pixel)), places + at + c);
      });
    }
  }
}

void unpool_image(const Window& geometry, bool after_relu, const float* image, const float* gradient, float* out) {
  const Window window = geometry;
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
        const Winner winner(patch, image + c, access);
        const auto arriving = winner.gradient(access.load(gradient + c), after_relu);
        patch.for_each([&](std::int64_t at) HWY_ATTR {
          const auto won = hn::RebindMask(D(), hn::Eq(winner.place, label(at)));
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
HWY_EXPORT(find_winners);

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

/// Calls `body` with where each image starts, and where its pooled image does.
template <class Body>
Kernel over_images(const Window& window, int threads, Body body) {
  return {.run = [=, parts = threads_for(window.taps_applied(), threads)](const Frame& frame) {
    parallel_ranges(window.batch, parts, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t image = begin; image < end; ++image)
        body(frame, image * window.input_pixels() * window.channels, image * window.output_pixels() * window.channels);
    });
  }};
}

}  // namespace

Kernel max_pool(const Window& window, int threads) { return pool(window, threads, HWY_DYNAMIC_POINTER(max_pool_line)); }

Kernel average_pool(const Window& window, int threads) {
  return pool(window, threads, HWY_DYNAMIC_POINTER(average_pool_line));
}

Kernel max_pool_gradient(const Window& window, bool after_relu, int threads) {
  return over_images(window, threads, [=](const Frame& frame, std::int64_t image, std::int64_t pooled) {
    HWY_DYNAMIC_DISPATCH(unpool_image)(window, after_relu, frame.in<float>(0) + image, frame.in<float>(2) + pooled,
                                       frame.out<float>() + image);
  });
}

Kernel max_pool_winners(const Window& window, bool after_relu, int threads) {
  return over_images(window, threads, [=](const Frame& frame, std::int64_t image, std::int64_t pooled) {
    HWY_DYNAMIC_DISPATCH(find_winners)(window, after_relu, frame.in<float>(0) + image, frame.in<float>(2) + pooled,
                                       frame.out<float>(0) + pooled, frame.out<float>(1) + pooled);
  });
}

}  // namespace tfcpp::kernels
#endif
