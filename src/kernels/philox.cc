#include "kernels/philox.h"

#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

#include "kernels/gather.h"
#include "kernels/thread_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/philox.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Writes `count` words, four for each value of the counter, from `counter + skip` on.
void philox_words(std::uint64_t key, const std::uint64_t* counter, std::uint64_t skip, std::size_t count,
                  std::uint32_t* out) {
  const hn::ScalableTag<std::uint32_t> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto word = [&](std::uint64_t value, unsigned shift)
                        HWY_ATTR { return hn::Set(d, static_cast<std::uint32_t>(value >> shift)); };
  for (std::size_t done = 0; done < count; done += 4 * lanes) {
    // Each lane takes the next value of the 128-bit counter.
    const std::uint64_t low = counter[0] + skip + done / 4;
    const std::uint64_t high = counter[1] + (low < counter[0] ? 1 : 0);
    auto c0 = hn::Add(word(low, 0), hn::Iota(d, 0));
    auto carry = hn::Lt(c0, word(low, 0));
    const auto carried = [&](auto value) HWY_ATTR {
      value = hn::MaskedAddOr(value, carry, value, hn::Set(d, 1));
      carry = hn::And(carry, hn::Eq(value, hn::Zero(d)));
      return value;
    };
    auto c1 = carried(word(low, 32));
    auto c2 = carried(word(high, 0));
    auto c3 = carried(word(high, 32));

    const auto factor0 = hn::Set(d, 0xD2511F53U);
    const auto factor1 = hn::Set(d, 0xCD9E8D57U);
    auto k0 = word(key, 0);
    auto k1 = word(key, 32);
    for (int round = 0; round < 10; ++round) {
      const auto next0 = hn::Xor3(hn::MulHigh(factor1, c2), c1, k0);
      const auto next2 = hn::Xor3(hn::MulHigh(factor0, c0), c3, k1);
      c1 = hn::Mul(factor1, c2);
      c3 = hn::Mul(factor0, c0);
      c0 = next0;
      c2 = next2;
      k0 = hn::Add(k0, hn::Set(d, 0x9E3779B9U));
      k1 = hn::Add(k1, hn::Set(d, 0xBB67AE85U));
    }
    if (done + 4 * lanes <= count) {
      hn::StoreInterleaved4(c0, c1, c2, c3, d, out + done);
    } else {
      std::array<std::uint32_t, 4 * hn::MaxLanes(d)> last{};
      hn::StoreInterleaved4(c0, c1, c2, c3, d, last.data());
      std::copy_n(last.data(), count - done, out + done);
    }
  }
}

void philox_floats(std::uint64_t key, const std::uint64_t* counter, std::uint64_t skip, std::size_t count, float* out) {
  std::array<std::uint32_t, 1024> words;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t done = 0; done < count; done += words.size()) {
    const std::size_t run = std::min(words.size(), count - done);
    philox_words(key, counter, skip + done / 4, run, words.data());
    // 23 random bits under the exponent of 1 make a number from 1 to below 2.
    for (std::size_t i = 0; i < run; ++i)
      out[done + i] = hwy::BitCastScalar<float>((words[i] & 0x7FFFFFU) | 0x3F800000U) - 1;
  }
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {

HWY_EXPORT(philox_words);
HWY_EXPORT(philox_floats);

Kernel uniform_floats(std::int64_t count, int threads) {
  return {.run = [count, parts = threads_for(count * 8, threads)](const Frame& frame) {
    parallel_ranges(ceil_div<std::int64_t>(count, 4), parts, [&](std::int64_t begin, std::int64_t end, int) {
      HWY_DYNAMIC_DISPATCH(philox_floats)(*frame.in<std::uint64_t>(1), frame.in<std::uint64_t>(2), begin,
                                          std::min(4 * end, count) - 4 * begin, frame.out<float>() + 4 * begin);
    });
  }};
}

Kernel normal_floats(std::int64_t count, int threads) {
  constexpr std::int64_t kBlock = 1024;
  return {.run = [count, parts = threads_for(count * 64, threads)](const Frame& frame) {
    parallel_ranges(ceil_div(count, kBlock), parts, [&](std::int64_t begin, std::int64_t end, int) {
      std::array<float, kBlock> numbers;
      for (std::int64_t first = begin * kBlock; first < end * kBlock; first += kBlock) {
        const std::int64_t wanted = std::min(+kBlock, count - first);
        HWY_DYNAMIC_DISPATCH(philox_floats)(*frame.in<std::uint64_t>(1), frame.in<std::uint64_t>(2), first / 4,
                                            wanted + wanted % 2, numbers.data());
        // Box and Muller's transform, with TensorFlow's floor under the logarithm.
        for (std::int64_t i = 0; i < wanted; i += 2) {
          const float radius = std::sqrt(-2 * std::log(std::max(numbers[i], 1e-7F)));
          const auto angle = static_cast<float>(2 * std::numbers::pi * numbers[i + 1]);
          numbers[i] = std::sin(angle) * radius;
          numbers[i + 1] = std::cos(angle) * radius;
        }
        std::copy_n(numbers.begin(), wanted, frame.out<float>() + first);
      }
    });
  }};
}

Kernel key_and_counter(DType seed_type) {
  return {.run = [seed_type](const Frame& frame) {
    constexpr std::uint64_t kScramblingKey = 0x02461E293EC8F720;
    const auto seed = [&](int i) { return static_cast<std::uint64_t>(index_at(frame.inputs[0], seed_type, i)); };
    std::array<std::uint32_t, 4> mixed{};
    HWY_DYNAMIC_DISPATCH(philox_words)(kScramblingKey, std::array{seed(0), seed(1)}.data(), 0, mixed.size(),
                                       mixed.data());
    std::memcpy(frame.out<std::uint64_t>(0), mixed.data(), sizeof(std::uint64_t));
    frame.out<std::uint64_t>(1)[0] = 0;
    std::memcpy(frame.out<std::uint64_t>(1) + 1, &mixed[2], sizeof(std::uint64_t));
  }};
}

}  // namespace tfcpp::kernels
#endif
