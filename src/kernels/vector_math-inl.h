// Vector arithmetic that several kernels share. Highway includes it once for each instruction set.
#if defined(TFCPP_KERNELS_VECTOR_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TFCPP_KERNELS_VECTOR_MATH_INL_H
#undef TFCPP_KERNELS_VECTOR_MATH_INL_H
#else
#define TFCPP_KERNELS_VECTOR_MATH_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <limits>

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

}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
