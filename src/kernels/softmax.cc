#include "kernels/softmax.h"

#include <cmath>

#include "kernels/gather.h"
#include "kernels/thread_pool.h"
#include "tfcpp/core/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/softmax.cc"
#include <hwy/foreach_target.h>

#include "kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> d;

HWY_INLINE auto greatest_of(const float* logits, std::size_t classes) {
  auto greatest = hn::Set(d, -kInfinity);
  for_each_vector(d, classes, [&](std::size_t i, auto access) HWY_ATTR {
    greatest = hn::Max(greatest, access.load_or(greatest, logits + i));
  });
  return hn::MaxOfLanes(d, greatest);
}

/// Writes the exponentials of `logits - shift`, and returns their sum.
template <class V>
HWY_INLINE V exponentiate(const float* logits, std::size_t classes, V shift, float* out) {
  V sum = hn::Zero(d);
  for_each_vector(d, classes, [&](std::size_t i, auto access) HWY_ATTR {
    const V power = exponential(d, hn::Sub(access.load(logits + i), shift));
    access.store(power, out + i);
    sum = hn::Add(sum, access.keep(power));
  });
  return hn::SumOfLanes(d, sum);
}

HWY_INLINE void divide_row(float* row, std::size_t classes, float sum) {
  const auto scale = hn::Set(d, 1 / sum);
  for_each_vector(d, classes, [&](std::size_t i, auto access) HWY_ATTR {
    access.store(hn::Mul(access.load(row + i), scale), row + i);
  });
}

/// `out` may be `logits`.
void softmax_rows(const float* logits, std::int64_t rows, std::size_t classes, float* out) {
  // Each stage does several rows, whose long chains of dependent instructions then overlap.
  constexpr std::int64_t kRows = 8;
  std::array<float, kRows> greatest;
  std::array<float, kRows> sums;
  for (std::int64_t first = 0; first < rows; first += kRows, logits += kRows * classes, out += kRows * classes) {
    const std::int64_t count = std::min(kRows, rows - first);
    for (std::int64_t r = 0; r < count; ++r) greatest[r] = hn::GetLane(greatest_of(logits + r * classes, classes));
    for (std::int64_t r = 0; r < count; ++r)
      sums[r] = hn::GetLane(exponentiate(logits + r * classes, classes, hn::Set(d, greatest[r]), out + r * classes));
    for (std::int64_t r = 0; r < count; ++r) divide_row(out + r * classes, classes, sums[r]);
  }
}

/// Writes the logarithm of one row's softmax.
void log_softmax_row(const float* logits, std::size_t classes, float* out) {
  const auto greatest = greatest_of(logits, classes);
  const auto log_sum = logarithm(d, exponentiate(logits, classes, greatest, out));
  for_each_vector(d, classes, [&](std::size_t i, auto access) HWY_ATTR {
    access.store(hn::Sub(hn::Sub(access.load(logits + i), greatest), log_sum), out + i);
  });
}

/// Returns one row's loss, and writes its gradient.
float cross_entropy_row(const float* logits, std::size_t classes, std::size_t label, float* gradient) {
  const auto greatest = greatest_of(logits, classes);
  const auto sum = exponentiate(logits, classes, greatest, gradient);
  divide_row(gradient, classes, hn::GetLane(sum));
  gradient[label] -= 1;
  return hn::GetLane(logarithm(d, sum)) - (logits[label] - hn::GetLane(greatest));
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {
namespace {

HWY_EXPORT(softmax_rows);
HWY_EXPORT(log_softmax_row);
HWY_EXPORT(cross_entropy_row);

/// Calls `body(frame, begin, end)` for each thread's rows.
template <class Body>
Kernel over_rows(std::int64_t rows, std::int64_t classes, int threads, Body body) {
  constexpr std::int64_t kWorkPerRow = 256;
  constexpr std::int64_t kWorkPerClass = 8;
  return {.run = [=, parts = threads_for(rows * (kWorkPerRow + classes * kWorkPerClass), threads)](const Frame& frame) {
    parallel_ranges(rows, parts, [&](std::int64_t begin, std::int64_t end, int) { body(frame, begin, end); });
  }};
}

}  // namespace

void softmax_in_place(float* logits, std::int64_t rows, std::int64_t classes) {
  HWY_DYNAMIC_DISPATCH(softmax_rows)(logits, rows, classes, logits);
}

Kernel softmax(std::int64_t rows, std::int64_t classes, int threads) {
  return over_rows(rows, classes, threads, [=](const Frame& frame, std::int64_t begin, std::int64_t end) {
    HWY_DYNAMIC_DISPATCH(softmax_rows)(frame.in<float>(0) + begin * classes, end - begin, classes,
                                       frame.out<float>() + begin * classes);
  });
}

Kernel log_softmax(std::int64_t rows, std::int64_t classes, int threads) {
  return over_rows(rows, classes, threads, [=](const Frame& frame, std::int64_t begin, std::int64_t end) {
    for (std::int64_t at = begin * classes; at < end * classes; at += classes)
      HWY_DYNAMIC_DISPATCH(log_softmax_row)(frame.in<float>(0) + at, classes, frame.out<float>() + at);
  });
}

Kernel sparse_cross_entropy(std::int64_t rows, std::int64_t classes, DType label_type, int threads) {
  return over_rows(rows, classes, threads, [=](const Frame& frame, std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const std::int64_t label = index_at(frame.inputs[1], label_type, row);
      if (label < 0 || label >= classes) {
        throw InvalidArgumentError("SparseSoftmaxCrossEntropyWithLogits: expected labels from 0 to below ", classes,
                                   ", got ", label);
      }
      frame.out<float>(0)[row] = HWY_DYNAMIC_DISPATCH(cross_entropy_row)(frame.in<float>(0) + row * classes, classes,
                                                                         label, frame.out<float>(1) + row * classes);
    }
  });
}

}  // namespace tfcpp::kernels
#endif
