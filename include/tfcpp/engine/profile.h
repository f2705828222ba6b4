#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tfcpp {

/// One run of one step of a plan.
struct StepTime {
  std::string name;         ///< The ops that it fuses, such as "Conv2D+BiasAdd+Relu".
  std::string description;  ///< As `explain` lists it, with its shapes.
  double start_us = 0;      ///< From the start of the profile.
  double duration_us = 0;
  int depth = 0;  ///< How many steps it is inside of, as in a branch or a loop.
};

/// Calls `work`, and times each step that the engine runs for it on this thread, in the order of their starts.
std::vector<StepTime> profile(const std::function<void()>& work);

}  // namespace tfcpp
