#pragma once

#include "engine/ir.h"

namespace tfcpp::engine {

/// A place in a program, and the values from before it that are still needed.
struct Position {
  std::size_t op = 0;
  std::vector<ValueId> live;
  /// After the start, the value of each that is a shape or the like which an earlier segment folded.
  std::vector<Tensor> known{};
};

/// As much of a program as can be planned at once.
struct Segment {
  Ir ir;                         // Its inputs are the values live at its start.
  std::optional<Position> next;  // Its outputs are the values live here, or else the program's.
};

/// Propagates shapes and folds constants through a program.
class Specializer {
 public:
  Specializer(Program program, RunOp run_op);

  const Program& program() const { return program_; }
  RunOp run_op() const { return run_op_; }

  /// The segment from `start`, for live values like `inputs`. It ends after an op whose output shapes are known only
  /// when it has run. An op with side effects that the engine cannot see is a segment by itself.
  Segment segment(const Position& start, std::span<const Tensor> inputs) const;

 private:
  Program program_;
  RunOp run_op_;
  std::vector<std::size_t> needed_until_;  // For each value, one past the last op that needs it.
};

}  // namespace tfcpp::engine
