#include <atomic>
#include <numeric>

#include "kernels/loops.h"
#include "kernels/thread_pool.h"
#include "support/expect.h"

namespace {

namespace kernels = tf::kernels;

TEST(Loops, StayInsideMisalignedBuffersOfAnyLength) {
  const kernels::Loop add = kernels::find_loop("AddV2", tf::float32, tf::float32);
  for (std::size_t count = 0; count < 70; ++count) {
    std::vector<float> in(count + 1);
    std::iota(in.begin(), in.end(), 0.F);
    std::vector<float> out(count + 2, -1);
    add(&out[1], in.data() + 1, in.data(), nullptr, count);
    for (std::size_t i = 0; i < out.size(); ++i)
      ASSERT_EQ(out[i], i == 0 || i > count ? -1.F : static_cast<float>(2 * i - 1));
  }
}

TEST(ThreadPool, RunsEachTaskOnceEvenWhenNested) {
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::atomic<int>> runs(15);
    kernels::parallel_for(5,
                          [&](int outer) { kernels::parallel_for(3, [&](int inner) { ++runs[outer * 3 + inner]; }); });
    ASSERT_TRUE(std::ranges::all_of(runs, [](const auto& count) { return count == 1; }));
  }
}

TEST(ThreadPool, RethrowsAndCarriesOn) {
  const auto failing = [] {
    kernels::parallel_for(4, [](int task) {
      if (task == 3) throw tf::OutOfRangeError("task 3");
    });
  };
  EXPECT_THAT(failing, throws<tf::OutOfRangeError>("task 3"));
  std::atomic<int> total = 0;
  kernels::parallel_for(4, [&](int task) { total += task; });
  EXPECT_EQ(total, 6);
}

TEST(Reduce, SumsTenMillionFloatsWithoutDrift) {
  constexpr std::int64_t kCount = 10'000'000;
  EXPECT_TRUE(is_close(tf::reduce_sum(tf::fill({kCount}, 0.1)), 1e6, 1e-5));
  EXPECT_TRUE(is_close(tf::reduce_mean(tf::fill({kCount / 2, 2}, 0.1), {.axis = 0}), {0.1, 0.1}, 1e-6));
}

}  // namespace
