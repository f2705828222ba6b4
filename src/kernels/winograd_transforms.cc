#include "kernels/winograd_transforms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/winograd_transforms.cc"
#include <hwy/foreach_target.h>

#include "kernels/epilogue-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): as a template argument, a vector would lose its alignment.

HWY_INLINE Vector times(float factor, Vector x) { return hn::Mul(hn::Set(Floats(), factor), x); }
HWY_INLINE Vector plus_times(Vector sum, float factor, Vector x) {
  return hn::MulAdd(hn::Set(Floats(), factor), x, sum);
}

/// The transforms along one axis. That of a gradient is the transpose of the other.
template <int Tile>
struct Axis;

/// Interpolates at 0, 1, -1 and infinity.
template <>
struct Axis<2> {
  static HWY_INLINE void filter(const Vector* g, Vector* out) {
    out[0] = g[0];
    out[1] = times(0.5F, hn::Add(hn::Add(g[0], g[2]), g[1]));
    out[2] = times(0.5F, hn::Sub(hn::Add(g[0], g[2]), g[1]));
    out[3] = g[2];
  }
  static HWY_INLINE void input(const Vector* d, Vector* out) {
    out[0] = hn::Sub(d[0], d[2]);
    out[1] = hn::Add(d[1], d[2]);
    out[2] = hn::Sub(d[2], d[1]);
    out[3] = hn::Sub(d[3], d[1]);
  }
  static HWY_INLINE void output(const Vector* m, Vector* out) {
    out[0] = hn::Add(m[0], hn::Add(m[1], m[2]));
    out[1] = hn::Add(m[3], hn::Sub(m[1], m[2]));
  }
  static HWY_INLINE void output_gradient(const Vector* y, Vector* out) {
    out[0] = y[0];
    out[1] = hn::Add(y[0], y[1]);
    out[2] = hn::Sub(y[0], y[1]);
    out[3] = y[1];
  }
  static HWY_INLINE void filter_gradient(const Vector* u, Vector* out) {
    out[0] = plus_times(u[0], 0.5F, hn::Add(u[1], u[2]));
    out[1] = times(0.5F, hn::Sub(u[1], u[2]));
    out[2] = plus_times(u[3], 0.5F, hn::Add(u[1], u[2]));
  }
};

/// Interpolates at 0, a, -a, b, -b and infinity. With b = 1 / a = sqrt(2), it rounds less than with whole numbers.
template <>
struct Axis<4> {
  static constexpr float kB = std::numbers::sqrt2_v<float>;
  static constexpr float kA = kB / 2;

  static HWY_INLINE void plus_and_minus(Vector even, float point, Vector odd, Vector* out) {
    out[0] = plus_times(even, point, odd);
    out[1] = plus_times(even, -point, odd);
  }
  static HWY_INLINE void filter(const Vector* g, Vector* out) {
    out[0] = g[0];
    plus_and_minus(times(-2.F / 3, plus_times(g[0], 0.5F, g[2])), -2 * kA / 3, g[1], out + 1);
    plus_and_minus(times(1.F / 6, plus_times(g[0], 2, g[2])), kB / 6, g[1], out + 3);
    out[5] = g[2];
  }
  static HWY_INLINE void input(const Vector* d, Vector* out) {
    out[0] = plus_times(hn::Add(d[0], d[4]), -2.5F, d[2]);
    plus_and_minus(plus_times(d[4], -2, d[2]), kA, plus_times(d[3], -2, d[1]), out + 1);
    plus_and_minus(plus_times(d[4], -0.5F, d[2]), kB, plus_times(d[3], -0.5F, d[1]), out + 3);
    out[5] = plus_times(hn::Add(d[1], d[5]), -2.5F, d[3]);
  }
  static HWY_INLINE void output(const Vector* m, Vector* out) {
    const Vector even_a = hn::Add(m[1], m[2]);
    const Vector even_b = hn::Add(m[3], m[4]);
    const Vector odd_a = times(kA, hn::Sub(m[1], m[2]));
    const Vector odd_b = times(kB, hn::Sub(m[3], m[4]));
    out[0] = hn::Add(m[0], hn::Add(even_a, even_b));
    out[1] = hn::Add(odd_a, odd_b);
    out[2] = plus_times(times(0.5F, even_a), 2, even_b);
    out[3] = plus_times(plus_times(m[5], 0.5F, odd_a), 2, odd_b);
  }
  static HWY_INLINE void output_gradient(const Vector* y, Vector* out) {
    out[0] = y[0];
    plus_and_minus(plus_times(y[0], 0.5F, y[2]), kA, plus_times(y[1], 0.5F, y[3]), out + 1);
    plus_and_minus(plus_times(y[0], 2, y[2]), kB, plus_times(y[1], 2, y[3]), out + 3);
    out[5] = y[3];
  }
  static HWY_INLINE void filter_gradient(const Vector* u, Vector* out) {
    const Vector even_a = hn::Add(u[1], u[2]);
    const Vector even_b = hn::Add(u[3], u[4]);
    out[0] = plus_times(plus_times(u[0], -2.F / 3, even_a), 1.F / 6, even_b);
    out[1] = plus_times(times(-2 * kA / 3, hn::Sub(u[1], u[2])), kB / 6, hn::Sub(u[3], u[4]));
    out[2] = plus_times(u[5], 1.F / 3, hn::Sub(even_b, even_a));
  }
};

/// Applies `Transform` along both axes of a square. `load` and `store` take positions row by row.
template <int From, int To, void (*Transform)(const Vector*, Vector*), class Load, class Store>
HWY_INLINE void transform_square(Load load, Store store) {
  Vector halfway[To][From];
  Vector in[From];
  Vector out[To];
  unrolled<From>([&](auto x) HWY_ATTR {
    unrolled<From>([&](auto y) HWY_ATTR { in[y] = load(y * From + x); });
    Transform(in, out);
    unrolled<To>([&](auto y) HWY_ATTR { halfway[y][x] = out[y]; });
  });
  unrolled<To>([&](auto y) HWY_ATTR {
    Transform(halfway[y], out);
    unrolled<To>([&](auto x) HWY_ATTR { store(y * To + x, out[x]); });
  });
}

// NOLINTEND(modernize-avoid-c-arrays)

/// Images, and how far above and left of a tile's corner its square of their pixels starts.
struct Grid {
  static Grid of_input(const Window& w) {
    return {w.height.input, w.width.input, w.height.pad_before, w.width.pad_before};
  }
  static Grid of_output(const Window& w) { return {w.height.output, w.width.output, 0, 0}; }

  std::int64_t height, width, up, left;
};

/// For each pixel of a tile's square, `at(its number in the images)`, or `outside`.
template <int Tile, int Side, class T, class At>
HWY_INLINE auto pixels_of(const Window& window, const Grid& grid, std::int64_t tile, T outside, At at) {
  const auto across = ceil_div<std::int64_t>(window.width.output, Tile);
  const auto down = ceil_div<std::int64_t>(window.height.output, Tile);
  const std::int64_t image = tile / across / down;
  const std::int64_t top = tile / across % down * Tile - grid.up;
  const std::int64_t left = tile % across * Tile - grid.left;
  std::array<T, std::size_t{Side} * Side> pixels;
  for (int y = 0; y < Side; ++y) {
    const std::uint64_t length = top + y >= 0 && top + y < grid.height ? grid.width : 0;
    const std::int64_t first = (image * grid.height + top + y) * grid.width + left;
    unrolled<Side>([&](auto x) {
      pixels[y * Side + x] = static_cast<std::uint64_t>(left + x) < length ? at(first + x) : outside;
    });
  }
  return pixels;
}

template <int Tile>
HWY_FLATTEN void transform_filter(const float* filter, std::int64_t channels, std::int64_t filters, std::int64_t count,
                                  const Points& to) {
  for (std::int64_t channel = 0; channel < channels; ++channel) {
    for_each_vector(Floats(), count, [&](std::size_t i, auto access) HWY_ATTR {
      float* const out = to.data + channel * to.row_stride + i;
      transform_square<3, Tile + 2, Axis<Tile>::filter>(
          [&](int tap) HWY_ATTR { return access.load(filter + (tap * channels + channel) * filters + i); },
          [&](int point, Vector value) HWY_ATTR { hn::StoreU(value, Floats(), out + point * to.point_stride); });
    });
  }
}

template <int Tile, int Side, void (*Transform)(const Vector*, Vector*)>
HWY_INLINE void transform_tiles(const Window& window, const Grid& grid, const float* images, std::int64_t channels,
                                Band tiles, const float* zeros, const Points& to) {
  const std::int64_t point_stride = to.point_stride;
  for (std::int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
    const auto pixels =
        pixels_of<Tile, Side>(window, grid, tile, zeros, [&](std::int64_t pixel) { return images + pixel * channels; });
    float* const row = to.data + (tile - tiles.begin) * to.row_stride;
    for_each_vector(Floats(), channels, [&](std::size_t i, auto access) HWY_ATTR {
      float* out = row + i;
      transform_square<Side, Tile + 2, Transform>(
          [&](int pixel) HWY_ATTR { return access.load(pixels[pixel] + i); },
          [&](int, Vector value) HWY_ATTR { hn::StoreU(value, Floats(), std::exchange(out, out + point_stride)); });
    });
  }
}

template <int Tile>
HWY_FLATTEN void transform_input(const Window& window, const float* images, Band tiles, const float* zeros,
                                 const Points& to) {
  transform_tiles<Tile, Tile + 2, Axis<Tile>::input>(window, Grid::of_input(window), images, window.channels, tiles,
                                                     zeros, to);
}

template <int Tile>
HWY_FLATTEN void transform_output_gradient(const Window& window, const float* gradient, std::int64_t filters,
                                           Band tiles, const float* zeros, const Points& to) {
  transform_tiles<Tile, Tile, Axis<Tile>::output_gradient>(window, Grid::of_output(window), gradient, filters, tiles,
                                                           zeros, to);
}

template <int Tile>
HWY_FLATTEN bool transform_filter_gradient(const Points& from, Band own, std::int64_t channels, std::int64_t filters,
                                           float* out) {
  const Floats d;
  Vector poison = hn::Zero(d);
  for (std::int64_t channel = own.begin; channel < own.end; ++channel) {
    const float* const row = from.data + (channel - own.begin) * from.row_stride;
    for_each_vector(d, filters, [&](std::size_t i, auto access) HWY_ATTR {
      transform_square<Tile + 2, 3, Axis<Tile>::filter_gradient>(
          [&](int point) HWY_ATTR { return access.load(row + point * from.point_stride + i); },
          [&](int tap, Vector sum) HWY_ATTR {
            poison = hn::MulAdd(sum, hn::Zero(d), poison);
            access.store(sum, out + (tap * channels + channel) * filters + i);
          });
    });
  }
  return hn::AllTrue(d, hn::IsFinite(poison));
}

template <int Tile>
HWY_FLATTEN bool transform_output(const Window& window, const Points& from, Band tiles, std::int64_t filters,
                                  std::int64_t count, const Finish& finish, float* out) {
  const Floats d;
  const std::int64_t point_stride = from.point_stride;
  Vector poison = hn::Zero(d);
  for (std::int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
    const auto pixels = pixels_of<Tile, Tile>(window, Grid::of_output(window), tile, std::int64_t{-1},
                                              [&](std::int64_t pixel) { return pixel * filters; });
    const float* const row = from.data + (tile - tiles.begin) * from.row_stride;
    for_each_vector(d, count, [&](std::size_t i, auto access) HWY_ATTR {
      const Finisher finisher(finish, i, access);
      Vector total = hn::Zero(d);
      transform_square<Tile + 2, Tile, Axis<Tile>::output>(
          [&](int point) HWY_ATTR { return hn::LoadU(d, row + point * point_stride + i); },
          [&](int pixel, Vector sum) HWY_ATTR {
            const std::int64_t offset = pixels[pixel] + i;
            total = hn::Add(total, sum);
            if (pixels[pixel] >= 0) finisher.store(sum, out + offset, offset);
          });
      poison = hn::MulAdd(access.keep(total), hn::Zero(d), poison);
    });
  }
  return hn::AllTrue(d, hn::IsFinite(poison));
}

template <int Tile>
constexpr WinogradTransforms kTransforms{transform_filter<Tile>, transform_input<Tile>, transform_output<Tile>,
                                         transform_output_gradient<Tile>, transform_filter_gradient<Tile>};

WinogradTransforms choose_winograd_transforms(int tile) { return tile == 2 ? kTransforms<2> : kTransforms<4>; }

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {

HWY_EXPORT(choose_winograd_transforms);

WinogradTransforms winograd_transforms(int tile) { return HWY_DYNAMIC_DISPATCH(choose_winograd_transforms)(tile); }

}  // namespace tfcpp::kernels
#endif
