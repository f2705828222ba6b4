#include "kernels/normalize.h"

#include "kernels/thread_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/normalize.cc"
#include <hwy/foreach_target.h>

#include "kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

void normalize_band(const Frame& frame, Band rows, std::int64_t columns, float epsilon) {
  const hn::ScalableTag<float> d;
  const auto* scale = frame.in<float>(1);
  const auto* offset = frame.in<float>(2);
  const auto count = hn::Set(d, static_cast<float>(columns));
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const float* in = frame.in<float>(0) + row * columns;
    float* out = frame.out<float>() + row * columns;
    auto sum = hn::Zero(d);
    for_each_vector(d, columns, [&](std::size_t i, auto access) HWY_ATTR { sum = hn::Add(sum, access.load(in + i)); });
    const auto mean = hn::Div(hn::SumOfLanes(d, sum), count);

    auto squares = hn::Zero(d);
    for_each_vector(d, columns, [&](std::size_t i, auto access) HWY_ATTR {
      const auto deviation = access.keep(hn::Sub(access.load(in + i), mean));
      squares = hn::MulAdd(deviation, deviation, squares);
    });
    const auto variance = hn::Div(hn::SumOfLanes(d, squares), count);
    const auto factor = hn::Div(hn::Set(d, 1), hn::Sqrt(hn::Add(variance, hn::Set(d, epsilon))));

    for_each_vector(d, columns, [&](std::size_t i, auto access) HWY_ATTR {
      const auto standard = hn::Mul(hn::Sub(access.load(in + i), mean), factor);
      access.store(hn::MulAdd(standard, access.load(scale + i), access.load(offset + i)), out + i);
    });
  }
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {

HWY_EXPORT(normalize_band);

Kernel normalize_rows(std::int64_t rows, std::int64_t columns, float epsilon, int threads) {
  constexpr std::int64_t kWorkPerElement = 4;
  const auto run = [=, parts = threads_for(rows * columns * kWorkPerElement, threads)](const Frame& frame) {
    parallel_ranges(rows, parts, [&](std::int64_t begin, std::int64_t end, int) {
      HWY_DYNAMIC_DISPATCH(normalize_band)(frame, {begin, end}, columns, epsilon);
    });
  };
  return {.run = run, .overwrites = {{0, 0}}};
}

}  // namespace tfcpp::kernels
#endif
