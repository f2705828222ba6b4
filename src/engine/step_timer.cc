#include "engine/step_timer.h"

#include "core/thread_state.h"

namespace tfcpp {

engine::StepTimer*& engine::StepTimer::current() {
  thread_local StepTimer* timer = nullptr;
  return timer;
}

void engine::StepTimer::time(const Ir& ir, const Node& node, const std::function<void()>& step) {
  const auto now = [&] { return std::chrono::duration<double, std::micro>(Clock::now() - start_).count(); };
  const Clock::time_point paused = Clock::now();
  const std::size_t index = steps.size();
  steps.push_back({.name = node.kind == Node::Kind::store ? "store" : node.label,
                   .description = describe(ir, node),
                   .depth = depth_});
  const Scope inside = scoped_set(depth_, depth_ + 1);
  start_ += Clock::now() - paused;  // Describing a step can take longer than running it.
  steps[index].start_us = now();
  step();
  steps[index].duration_us = now() - steps[index].start_us;
}

std::vector<StepTime> profile(const std::function<void()>& work) {
  engine::StepTimer timer;
  const Scope timing = scoped_set(engine::StepTimer::current(), &timer);
  work();
  return std::move(timer.steps);
}

}  // namespace tfcpp
