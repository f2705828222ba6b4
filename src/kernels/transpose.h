#pragma once

#include <xmmintrin.h>

#include <cstdint>

namespace tfcpp::kernels {

/// Moves any elements of four bytes.
[[gnu::always_inline]] inline void transpose_4_by_4(const float* from, std::int64_t from_stride, float* to,
                                                    std::int64_t to_stride) {
  __m128 a = _mm_loadu_ps(from);
  __m128 b = _mm_loadu_ps(from + from_stride);
  __m128 c = _mm_loadu_ps(from + 2 * from_stride);
  __m128 d = _mm_loadu_ps(from + 3 * from_stride);
  _MM_TRANSPOSE4_PS(a, b, c, d);
  _mm_storeu_ps(to, a);
  _mm_storeu_ps(to + to_stride, b);
  _mm_storeu_ps(to + 2 * to_stride, c);
  _mm_storeu_ps(to + 3 * to_stride, d);
}

}  // namespace tfcpp::kernels
