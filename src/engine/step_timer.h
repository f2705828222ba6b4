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

/// Calls `run(index)` for each of the IR's nodes, and times them if the thread is being profiled.
template <class Run>
void for_each_step(const Ir& ir, Run run) {
  StepTimer* const timer = StepTimer::current();
  for (std::size_t i = 0; i < ir.nodes.size(); ++i) {
    if (timer == nullptr)
      run(i);
    else
      timer->time(ir, ir.nodes[i], [&] { run(i); });
  }
}

}  // namespace tfcpp::engine
