// Highway includes this once for each instruction set.
#if defined(TFCPP_KERNELS_EPILOGUE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TFCPP_KERNELS_EPILOGUE_INL_H
#undef TFCPP_KERNELS_EPILOGUE_INL_H
#else
#define TFCPP_KERNELS_EPILOGUE_INL_H
#endif

#include "kernels/epilogue.h"
#include "kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
inline constexpr int kLanes = hn::MaxLanes(Floats());

/// Calls `body(vector, access)` for each of the vectors of `columns` numbers. Only the last may be partial.
template <int Vectors, class Body>
HWY_INLINE void for_each_column(std::int64_t columns, Body body) {
  unrolled<Vectors - 1>([&](auto v) HWY_ATTR { body(v, Whole<Floats>()); });
  const std::integral_constant<int, Vectors - 1> last;
  if (columns == Vectors * kLanes)
    body(last, Whole<Floats>());
  else
    body(last, Partial<Floats>{static_cast<std::size_t>(columns - last * kLanes)});
}

/// Like `position++`, for any stride. It stops the compiler from computing all positions ahead, and spilling them.
template <class T>
HWY_INLINE T advance(T& position, std::int64_t stride) {
  asm("" : "+r"(position));
  return std::exchange(position, position + stride);
}

/// Applies a `Finish` to one vector of channels, in any number of rows.
template <class Access>
class Finisher {
 public:
  HWY_INLINE Finisher(const Finish& finish, std::int64_t channel, Access access)
      : scale_(finish.scale != nullptr ? access.load(finish.scale + channel) : hn::Set(Floats(), 1)),
        bias_(finish.bias != nullptr ? access.load(finish.bias + channel) : hn::Zero(Floats())),
        lowest_(hn::Set(Floats(), finish.lowest)),
        highest_(hn::Set(Floats(), finish.highest)),
        residual_(finish.residual),
        access_(access) {}

  /// Writes the finished `sum` to `out`. Its residual is at `residual_offset`.
  HWY_INLINE void store(Vector sum, float* out, std::int64_t residual_offset) const {
    sum = hn::MulAdd(sum, scale_, bias_);
    if (residual_ != nullptr) sum = hn::Add(sum, access_.load(residual_ + residual_offset));
    access_.store(clamped(sum, lowest_, highest_), out);
  }

 private:
  Vector scale_, bias_, lowest_, highest_;
  const float* residual_;
  Access access_;
};

}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
