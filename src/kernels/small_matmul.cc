#include "kernels/small_matmul.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/small_matmul.cc"
#include <hwy/foreach_target.h>

#include "kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

void multiply_small(const MatMulShape& shape, const float* a, const float* b, float* out) {
  const hn::ScalableTag<float> d;
  const std::int64_t step = shape.transpose_a ? shape.rows : 1;
  for (std::int64_t row = 0; row < shape.rows; ++row, out += shape.columns, a += shape.transpose_a ? 1 : shape.depth) {
    for_each_vector(d, shape.columns, [&](std::size_t column, auto access) HWY_ATTR {
      auto sum = hn::Zero(d);
      for (std::int64_t k = 0; k < shape.depth; ++k)
        sum = hn::MulAdd(hn::Set(d, a[k * step]), access.load(b + k * shape.columns + column), sum);
      access.store(sum, out + column);
    });
  }
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {

HWY_EXPORT(multiply_small);

Kernel small_matmul(const MatMulShape& shape) {
  return {.run = [shape](const Frame& frame) {
    HWY_DYNAMIC_DISPATCH(multiply_small)(shape, frame.in<float>(0), frame.in<float>(1), frame.out<float>());
  }};
}

}  // namespace tfcpp::kernels
#endif
