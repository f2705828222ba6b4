// fma_peak THREADS: prints the float32 operations a second that so many threads reach with multiply-adds alone.
#include <algorithm>
#include <array>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "bench/seconds.h"

// clang-format off
#define HWY_TARGET_INCLUDE "bench/fma_peak.cc"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it compiles this file for each instruction set.
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tfcpp::bench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Returns the number of operations that it did.
double multiply_add() {
  constexpr int kChains = 12;  // More than latency times pipes, and few enough for AVX2's registers.
  constexpr int kRounds = 5'000'000;
  const hn::ScalableTag<float> tag;
  volatile float unknown = 0.5F;
  const auto factor = hn::Set(tag, unknown);
  std::array<hn::Vec<decltype(tag)>, kChains> chains;
  for (auto& chain : chains) chain = hn::Set(tag, unknown);
  for (int round = 0; round < kRounds; ++round) {
    HWY_UNROLL(12)
    for (auto& chain : chains) chain = hn::MulAdd(chain, factor, factor);
  }
  HWY_UNROLL(12)
  for (const auto& chain : chains) unknown = hn::ReduceSum(tag, chain);
  return 2. * kRounds * kChains * hn::Lanes(tag);
}

}  // namespace
}  // namespace tfcpp::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::bench {
namespace {

HWY_EXPORT(multiply_add);

double operations_per_second(int thread_count) {
  std::vector<double> operations(thread_count);
  const double elapsed = seconds([&] {
    std::vector<std::jthread> threads(thread_count);
    for (int i = 0; i < thread_count; ++i) {
      threads[i] = std::jthread([&, i] { operations[i] = HWY_DYNAMIC_DISPATCH(multiply_add)(); });
    }
  });
  return operations[0] * thread_count / elapsed;
}

}  // namespace
}  // namespace tfcpp::bench

int main(int argc, char** argv) {
  const int threads = argc > 1 ? std::stoi(argv[1]) : 1;
  double peak = 0;
  for (int attempt = 0; attempt < 8; ++attempt) peak = std::max(peak, tfcpp::bench::operations_per_second(threads));
  std::cout << peak << '\n';
}
#endif
