#include "kernels/softmax.h"

#include <cmath>

#include "kernels/copy.h"
#include "kernels/thread_pool.h"
#include "tfcpp/core/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/softmax.cc"
#include <hwy/foreach_target.h>

#include "kernels/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

/// Writes one row's softmax or its logarithm, and returns the logarithm at `chosen`.
float softmax_row(const float* logits, std::size_t classes, bool logarithm, std::size_t chosen, float* out) {
  const hn::ScalableTag<float> d;
  auto greatest = hn::Set(d, -kInfinity);
  for_each_vector(d, classes, [&](std::size_t i, auto access) HWY_ATTR {
    greatest = hn::Max(greatest, access.load_or(greatest, logits + i));
  });
  greatest = hn::MaxOfLanes(d, greatest);

  auto sum = hn::Zero(d);
  for_each_vector(d, classes, [&](std::size_t i, auto access) HWY_ATTR {
    const auto power = exponential(d, hn::Sub(access.load(logits + i), greatest));
    access.store(power, out + i);
    sum = hn::Add(sum, access.keep(power));
  });
  sum = hn::SumOfLanes(d, sum);

  const auto log_sum = HWY_NAMESPACE::logarithm(d, sum);
  const auto scale = hn::Div(hn::Set(d, 1), sum);
  for_each_vector(d, classes, [&](std::size_t i, auto access) HWY_ATTR {
    access.store(
        logarithm ? hn::Sub(hn::Sub(access.load(logits + i), greatest), log_sum) : hn::Mul(access.load(out + i), scale),
        out + i);
  });
  return logits[chosen] - hn::GetLane(greatest) - hn::GetLane(log_sum);
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {
namespace {

HWY_EXPORT(softmax_row);

template <class Body>
Kernel for_each_row(std::int64_t rows, std::int64_t classes, int threads, Body body) {
  constexpr std::int64_t kWorkPerRow = 256;
  constexpr std::int64_t kWorkPerClass = 8;
  return {.run = [=, parts = threads_for(rows * (kWorkPerRow + classes * kWorkPerClass), threads)](const Frame& frame) {
    parallel_ranges(rows, parts, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t row = begin; row < end; ++row) body(frame, row);
    });
  }};
}

}  // namespace

Kernel softmax(std::int64_t rows, std::int64_t classes, bool logarithm, int threads) {
  return for_each_row(rows, classes, threads, [=](const Frame& frame, std::int64_t row) {
    HWY_DYNAMIC_DISPATCH(softmax_row)(frame.in<float>(0) + row * classes, classes, logarithm, 0,
                                      frame.out<float>() + row * classes);
  });
}

Kernel sparse_cross_entropy(std::int64_t rows, std::int64_t classes, DType label_type, int threads) {
  return for_each_row(rows, classes, threads, [=](const Frame& frame, std::int64_t row) {
    const std::int64_t label = index_at(frame.inputs[1], label_type, row);
    if (label < 0 || label >= classes) {
      throw InvalidArgumentError("SparseSoftmaxCrossEntropyWithLogits: expected labels from 0 to below ", classes,
                                 ", got ", label);
    }
    float* gradient = frame.out<float>(1) + row * classes;
    frame.out<float>(0)[row] =
        -HWY_DYNAMIC_DISPATCH(softmax_row)(frame.in<float>(0) + row * classes, classes, false, label, gradient);
    gradient[label] -= 1;
  });
}

}  // namespace tfcpp::kernels
#endif
