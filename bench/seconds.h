#pragma once

#include <chrono>
#include <iostream>

namespace tfcpp::bench {

/// How long `work()` takes.
template <class Work>
double seconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Times small calls by turns. Each line gives the seconds of one call, for each.
template <class... Calls>
void print_rounds(const Calls&... calls) {
  constexpr int kRepeats = 5'000;
  const auto per_call = [](const auto& call) {
    const auto repeated = [&] {
      for (int i = 0; i < kRepeats; ++i) call();
    };
    return seconds(repeated) / kRepeats;
  };
  for (int round = 0; round < 31; ++round) ((std::cout << per_call(calls) << ' '), ...) << '\n';
}

}  // namespace tfcpp::bench
