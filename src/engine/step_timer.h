#pragma once

#include <chrono>
#include <functional>

#include "engine/ir.h"
#include "tfcpp/engine/profile.h"

namespace tfcpp::engine {

/// Collects what `tf::profile` returns.
class StepTimer {
 public:
  /// Null unless the calling thread is being profiled.
  static StepTimer*& current();

  void time(const Ir& ir, const Node& node, const std::function<void()>& step);

  std::vector<StepTime> steps;

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
  int depth_ = 0;
};

}  // namespace tfcpp::engine
