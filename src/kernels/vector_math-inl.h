// Vector arithmetic that several kernels share. Highway includes it once for each instruction set.
#if defined(TFCPP_KERNELS_VECTOR_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TFCPP_KERNELS_VECTOR_MATH_INL_H
#undef TFCPP_KERNELS_VECTOR_MATH_INL_H
#else
#define TFCPP_KERNELS_VECTOR_MATH_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>
#include <limits>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Access to a whole vector.
template <class D>
struct Whole {
  using T = hn::TFromD<D>;
  HWY_INLINE auto load(const T* from) const { return hn::LoadU(D(), from); }
  HWY_INLINE auto load_or(hn::Vec<D> /*rest*/, const T* from) const { return load(from); }
  HWY_INLINE auto keep(hn::Vec<D> v) const { return v; }
  HWY_INLINE void store(hn::Vec<D> v, T* to) const { hn::StoreU(v, D(), to); }
};

/// Access to the first lanes of a vector, which touches no memory past them.
template <class D>
struct Partial {
  using T = hn::TFromD<D>;
  HWY_INLINE auto load(const T* from) const { return hn::LoadN(D(), from, lanes); }
  HWY_INLINE auto load_or(hn::Vec<D> rest, const T* from) const { return hn::LoadNOr(rest, D(), from, lanes); }
  HWY_INLINE auto keep(hn::Vec<D> v) const { return hn::IfThenElseZero(hn::FirstN(D(), lanes), v); }
  HWY_INLINE void store(hn::Vec<D> v, T* to) const { hn::StoreN(v, D(), to, lanes); }
  std::size_t lanes;
};

/// Calls `body(index, access)` for each vector of `count` elements.
template <class D, class Body>
HWY_INLINE void for_each_vector(D d, std::size_t count, Body body) {
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) body(i, Whole<D>());
  if (i < count) body(i, Partial<D>{count - i});
}

/// Calls `body` with each number below `Count` as a constant, so that arrays which it indexes stay in registers.
template <int Count, class Body>
HWY_INLINE void unrolled(Body body) {
  [&]<int... I>(std::integer_sequence<int, I...>)
      HWY_ATTR { (body(std::integral_constant<int, I>()), ...); }(std::make_integer_sequence<int, Count>());
}

// Highway's own functions leave NaN, infinity and the ends of the range unspecified. These follow TensorFlow.

template <class V>
HWY_INLINE V maximum(V a, V b) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) return hn::IfThenElse(hn::Or(hn::Gt(a, b), hn::IsNaN(a)), a, b);
  return hn::Max(a, b);
}

template <class V>
HWY_INLINE V minimum(V a, V b) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) return hn::IfThenElse(hn::Or(hn::Lt(a, b), hn::IsNaN(a)), a, b);
  return hn::Min(a, b);
}

template <class D, class V>
HWY_INLINE V exponential(D d, V x) {
  constexpr float kPastOverflow = 89;
  constexpr float kPastUnderflow = -104;
  return hn::IfThenElse(hn::IsNaN(x), x,
                        hn::Exp(d, hn::Clamp(x, hn::Set(d, kPastUnderflow), hn::Set(d, kPastOverflow))));
}

template <class D, class V>
HWY_INLINE V logarithm(D d, V x) {
  const V positive = hn::IfThenElse(hn::IsFinite(x), hn::Log(d, x), x);
  const V other = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, -kInfinity), hn::NaN(d));
  return hn::IfThenElse(hn::Gt(x, hn::Zero(d)), positive, other);
}

/// The coefficients start with the highest power's.
template <class D, class V, std::size_t N>
HWY_INLINE V polynomial(D d, V x, const std::array<float, N>& coefficients) {
  V sum = hn::Set(d, coefficients[0]);
  unrolled<N - 1>([&](auto i) HWY_ATTR { sum = hn::MulAdd(sum, x, hn::Set(d, coefficients[i + 1])); });
  return sum;
}

/// erfc(z) = t exp(p(t) - z^2) with t = 1 / (1 + z / 2), by a Chebyshev fit whose relative error is below 1.2e-7.
template <class D, class V>
HWY_INLINE V complementary_error_function(D d, V x) {
  constexpr std::array kFit{0.17087277F,  -0.82215223F, 1.48851587F, -1.13520398F, 0.27886807F,
                            -0.18628806F, 0.09678418F,  0.37409196F, 1.00002368F,  -1.26551223F};
  const V z = hn::Abs(x);
  const V t = hn::Div(hn::Set(d, 2), hn::Add(hn::Set(d, 2), z));
  const V tail = hn::Mul(t, exponential(d, hn::NegMulAdd(z, z, polynomial(d, t, kFit))));
  return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Sub(hn::Set(d, 2), tail), tail);
}

/// Near zero it is the Taylor series, because 1 - erfc would cancel.
template <class D, class V>
HWY_INLINE V error_function(D d, V x) {
  constexpr std::array kSeries{-8.54832702e-4F, 5.22397763e-3F, -2.68661706e-2F,
                               0.112837917F,    -0.376126389F,  1.12837917F};
  const V far = hn::CopySign(hn::Sub(hn::Set(d, 1), complementary_error_function(d, hn::Abs(x))), x);
  return hn::IfThenElse(hn::Lt(hn::Abs(x), hn::Set(d, 0.5F)), hn::Mul(x, polynomial(d, hn::Mul(x, x), kSeries)), far);
}

}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
