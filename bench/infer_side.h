#pragma once

// What the C++ sides of the inference benchmark share.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "bench/seconds.h"

namespace tfcpp::bench {

/// Answers the requests that inference.py describes. `floats` gives the elements of what `call` returns.
template <class Call, class Floats>
void serve_inference(double load_seconds, const Call& call, const Floats& floats) {
  const double start_seconds = load_seconds + seconds(call);
  std::cout.precision(9);
  std::string request;
  for (int calls = 0; std::cin >> request >> calls; std::cout << '\n' << std::flush) {
    if (request == "start") {
      std::cout << start_seconds;
    } else if (request == "output") {
      const auto output = call();
      for (const float value : floats(output)) std::cout << value << ' ';
    } else {
      std::vector<double> times(calls);
      std::ranges::generate(times, [&] { return seconds(call); });
      std::ranges::sort(times);
      std::cout << times.at(calls / 2);
    }
  }
}

}  // namespace tfcpp::bench
