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
#include <numbers>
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

HWY_INLINE void round_to_bfloat16(const float* from, std::size_t count, hwy::bfloat16_t* to) {
  const hn::ScalableTag<float> d;
  const hn::Rebind<hwy::bfloat16_t, decltype(d)> narrow;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d))
    hn::StoreU(hn::DemoteTo(narrow, hn::LoadU(d, from + i)), narrow, to + i);
  if (i < count) hn::StoreN(hn::DemoteTo(narrow, hn::LoadN(d, from + i, count - i)), narrow, to + i, count - i);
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

/// x86's minimum and maximum give their second operand if either is NaN, so this order keeps it.
template <class V>
HWY_INLINE V clamped(V x, V lowest, V highest) {
  return hn::Min(highest, hn::Max(lowest, x));
}

/// The coefficients start with the highest power's.
template <class D, class V, std::size_t N>
HWY_INLINE V polynomial(D d, V x, const std::array<float, N>& coefficients) {
  V sum = hn::Set(d, coefficients[0]);
  unrolled<N - 1>([&](auto i) HWY_ATTR { sum = hn::MulAdd(sum, x, hn::Set(d, coefficients[i + 1])); });
  return sum;
}

/// `x` times two to the power of a whole number from -250 to 250.
template <class D, class V>
HWY_INLINE V times_power_of_two([[maybe_unused]] D d, V x, V exponent) {
#if HWY_TARGET <= HWY_AVX3
  return hn::MulByFloorPow2(x, exponent);
#else
  const hn::RebindToSigned<D> di;
  const auto whole = hn::ConvertInRangeTo(di, exponent);
  const auto half = hn::ShiftRight<1>(whole);
  const auto power = [&](auto n) HWY_ATTR { return hn::BitCast(d, hn::ShiftLeft<23>(hn::Add(n, hn::Set(di, 127)))); };
  return hn::Mul(hn::Mul(x, power(half)), power(hn::Sub(whole, half)));
#endif
}

/// exp(x) = 2^n exp(r), where r is at most ln(2) / 2. The fit's relative error is below 1e-7.
template <class D, class V>
HWY_INLINE V exponential(D d, V x) {
  constexpr float kPastOverflow = 89;
  constexpr float kPastUnderflow = -104;
  constexpr float kShortLn2 = 355.F / 512;  // Its product with n is exact.
  constexpr std::array kFit{0.00829029306F, 0.0418981204F, 0.166676376F, 0.499991481F, 0.999999706F, 1.F};
  x = clamped(x, hn::Set(d, kPastUnderflow), hn::Set(d, kPastOverflow));
  const V n = hn::Round(hn::Mul(x, hn::Set(d, std::numbers::log2e_v<float>)));
  const V r = hn::NegMulAdd(n, hn::Set(d, static_cast<float>(std::numbers::ln2 - kShortLn2)),
                            hn::NegMulAdd(n, hn::Set(d, kShortLn2), x));
  return times_power_of_two(d, polynomial(d, r, kFit), n);
}

template <class D, class V>
HWY_INLINE V sigmoid(D d, V x) {
  return hn::Div(hn::Set(d, 1), hn::Add(hn::Set(d, 1), exponential(d, hn::Neg(x))));
}

/// An odd function that rounds to 1 from `saturated` on, as a ratio of polynomials in the square. The fits' relative
/// errors are below 5e-7.
template <class D, class V, std::size_t N>
HWY_INLINE V sigmoidal(D d, V x, float saturated, const std::array<float, N>& above,
                       const std::array<float, N>& below) {
  const V one = hn::Set(d, 1);
  const V square = hn::Mul(x, x);
  const V ratio = hn::Div(hn::Mul(x, polynomial(d, square, above)), polynomial(d, square, below));
  return clamped(hn::IfThenElse(hn::Ge(hn::Abs(x), hn::Set(d, saturated)), x, ratio), hn::Neg(one), one);
}

template <class D, class V>
HWY_INLINE V hyperbolic_tangent(D d, V x) {
  constexpr std::array kAbove{1.34196378e-08F, 2.06611312e-05F, 0.00349898823F, 0.133839741F, 1.F};
  constexpr std::array kBelow{7.80465427e-07F, 0.000329102535F, 0.0258901771F, 0.467172951F, 1.F};
  return sigmoidal(d, x, 9, kAbove, kBelow);
}

template <class D, class V>
HWY_INLINE V logarithm(D d, V x) {
  const V positive = hn::IfThenElse(hn::IsFinite(x), hn::Log(d, x), x);
  const V other = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, -kInfinity), hn::NaN(d));
  return hn::IfThenElse(hn::Gt(x, hn::Zero(d)), positive, other);
}

/// The ratio makes up for the rounding of the sum.
template <class D, class V>
HWY_INLINE V logarithm_of_one_plus(D d, V x) {
  const V sum = hn::Add(x, hn::Set(d, 1));
  const V rounded = hn::Sub(sum, hn::Set(d, 1));
  const V corrected =
      hn::Mul(logarithm(d, sum), hn::IfThenElse(hn::Eq(x, rounded), hn::Set(d, 1), hn::Div(x, rounded)));
  return hn::IfThenElse(hn::Eq(rounded, hn::Zero(d)), x, corrected);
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

template <class D, class V>
HWY_INLINE V error_function(D d, V x) {
  constexpr std::array kAbove{2.04566868e-06F, 0.00028424061F, 0.00375634129F,
                              0.0527193435F,   0.190247238F,   1.12837923F};
  constexpr std::array kBelow{3.80123311e-05F, 0.00115946447F, 0.0149512673F, 0.114035569F, 0.501935124F, 1.F};
  return sigmoidal(d, x, 3.92F, kAbove, kBelow);
}

}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
