#include "kernels/reduce_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reduce_loops.cc"
#include <hwy/foreach_target.h>

#include "kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

template <Reduction R, class T>
struct Reducer {
  using D = hn::ScalableTag<T>;
  using V = hn::Vec<D>;

  static HWY_INLINE V identity() {
    using Limits = std::numeric_limits<T>;
    if constexpr (R == Reduction::maximum)
      return hn::Set(D(), Limits::has_infinity ? -Limits::infinity() : Limits::min());
    if constexpr (R == Reduction::minimum)
      return hn::Set(D(), Limits::has_infinity ? Limits::infinity() : Limits::max());
    return hn::Set(D(), R == Reduction::product ? 1 : 0);
  }

  static HWY_INLINE V combine(V a, V b) {
    if constexpr (R == Reduction::maximum) return maximum(a, b);
    if constexpr (R == Reduction::minimum) return minimum(a, b);
    return R == Reduction::product ? hn::Mul(a, b) : hn::Add(a, b);
  }

  /// Combines `count` vectors that are `stride` apart, in four chains so that none waits for another.
  template <class Access>
  static HWY_INLINE V fold(const T* in, std::size_t count, std::size_t stride, Access access) {
    V a = identity(), b = a, c = a, d = a;  // NOLINT(readability-isolate-declaration)
    for (; count >= 4; count -= 4, in += 4 * stride) {
      a = combine(a, access.load(in));
      b = combine(b, access.load(in + stride));
      c = combine(c, access.load(in + 2 * stride));
      d = combine(d, access.load(in + 3 * stride));
    }
    for (; count > 0; --count, in += stride) a = combine(a, access.load(in));
    return combine(combine(a, b), combine(c, d));
  }

  static HWY_INLINE T reduce_run(const T* in, std::size_t count) {
    const std::size_t lanes = hn::Lanes(D());
    const std::size_t whole = count / lanes * lanes;
    V total =
        combine(fold(in, count / lanes, lanes, Whole<D>()), hn::LoadNOr(identity(), D(), in + whole, count - whole));
    for (std::size_t half_width = lanes / 2; half_width > 0; half_width /= 2)
      total = combine(total, hn::SlideDownLanes(D(), total, half_width));
    return hn::GetLane(total);
  }

  static void loop(const void* input, std::int64_t blocks, std::int64_t rows, std::int64_t columns, void* output) {
    const T* in = static_cast<const T*>(input);
    T* out = static_cast<T*>(output);
    for (; blocks > 0; --blocks, in += rows * columns, out += columns) {
      if (columns == 1) {
        *out = reduce_run(in, rows);
        continue;
      }
      for_each_vector(D(), columns, [&](std::size_t i, auto access) HWY_ATTR {
        access.store(fold(in + i, rows, columns, access), out + i);
      });
    }
  }
};

template <Reduction R>
ReduceLoop loop_for(DType dtype) {
  if (dtype == float32) return Reducer<R, float>::loop;
  if (dtype == float64) return Reducer<R, double>::loop;
  return dtype == int32 ? Reducer<R, std::int32_t>::loop : Reducer<R, std::int64_t>::loop;
}

ReduceLoop choose_reduce_loop(Reduction reduction, DType dtype) {
  switch (reduction) {
    case Reduction::product:
      return loop_for<Reduction::product>(dtype);
    case Reduction::maximum:
      return loop_for<Reduction::maximum>(dtype);
    case Reduction::minimum:
      return loop_for<Reduction::minimum>(dtype);
    default:
      return loop_for<Reduction::sum>(dtype);
  }
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {

HWY_EXPORT(choose_reduce_loop);

ReduceLoop find_reduce_loop(Reduction reduction, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(choose_reduce_loop)(reduction, dtype);
}

}  // namespace tfcpp::kernels
#endif
