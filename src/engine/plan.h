#pragma once

#include "engine/pool_of.h"
#include "engine/schedule.h"
#include "engine/specialize.h"
#include "tfcpp/core/explanation.h"

namespace tfcpp::engine {

/// One segment of a program, compiled for one set of shapes. Any number of threads may run it.
class Plan {
 public:
  Plan(Segment segment, RunOp run_op);
  ~Plan();

  const std::optional<Position>& next() const { return next_; }
  std::size_t arena_bytes() const { return schedule_.arena_bytes; }

  /// The variables that it writes are locked throughout, so a run is atomic.
  std::vector<Tensor> run(std::span<const Tensor> inputs, std::byte* arena) const;

  void explain(Explanation& explanation) const;

 private:
  class Run;
  struct Workspace;

  Ir ir_;
  Schedule schedule_;
  std::optional<Position> next_;
  RunOp run_op_;
  mutable PoolOf<Workspace> workspaces_;
};

}  // namespace tfcpp::engine
