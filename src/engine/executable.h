#pragma once

#include <memory>

#include "engine/program.h"
#include "tfcpp/core/explanation.h"

namespace tfcpp::engine {

/// Runs a program, compiling a plan for each new set of input shapes. Any number of threads may run it.
class Executable {
 public:
  Executable(Program program, RunOp run_op);
  ~Executable();

  std::vector<Tensor> run(std::span<const Tensor> inputs) const;
  /// Adds the plans that it has built.
  void explain(Explanation& explanation) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tfcpp::engine
