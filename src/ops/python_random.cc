#include "tfcpp/ops/python_random.h"

#include <bit>
#include <span>
#include <vector>

namespace tfcpp::random {
namespace {

/// Fills the twister's state from an array of words, by its authors' formula, which is not `std::seed_seq`'s.
struct ArraySeed {
  using result_type = std::uint32_t;

  void generate(std::uint32_t* first, std::uint32_t* last) const {
    const std::span state(first, last);
    const auto folded = [&](std::size_t i) { return state[i - 1] ^ (state[i - 1] >> 30U); };
    state[0] = 19650218;
    for (std::uint32_t i = 1; i < state.size(); ++i) state[i] = 1812433253U * folded(i) + i;

    std::uint32_t at = 1;
    const auto mix = [&](std::uint32_t factor, std::uint32_t addend) {
      state[at] = (state[at] ^ (folded(at) * factor)) + addend;
      if (++at < state.size()) return;
      state[0] = state.back();
      at = 1;
    };
    for (std::size_t i = 0; i < state.size(); ++i)
      mix(1664525U, words[i % words.size()] + static_cast<std::uint32_t>(i % words.size()));
    for (std::size_t i = 1; i < state.size(); ++i) mix(1566083941U, -at);
    state[0] = 0x80000000U;
  }

  std::vector<std::uint32_t> words;
};

std::mt19937 seeded_twister(std::int64_t seed) {
  const std::uint64_t magnitude = seed < 0 ? -static_cast<std::uint64_t>(seed) : seed;
  ArraySeed array{{static_cast<std::uint32_t>(magnitude)}};
  if (magnitude >> 32U != 0) array.words.push_back(static_cast<std::uint32_t>(magnitude >> 32U));
  return std::mt19937(array);
}

}  // namespace

PythonRandom::PythonRandom(std::int64_t seed) : twister_(seeded_twister(seed)) {}

std::int64_t PythonRandom::up_to(std::int64_t last) {
  const int spare_bits = 32 - std::bit_width(static_cast<std::uint64_t>(last) + 1);
  while (true) {
    if (const auto drawn = static_cast<std::int64_t>(twister_() >> spare_bits); drawn <= last) return drawn;
  }
}

}  // namespace tfcpp::random
