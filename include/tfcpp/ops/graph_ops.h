#pragma once

#include "tfcpp/graph/graph.h"

/// Ops that mean something only in a graph.
namespace tfcpp {

/// A tensor that each run must feed. -1 is a dimension of any size.
Tensor placeholder(DType dtype, const Shape& shape = Shape::unknown(), const NameOptions& options = {});
/// A tensor that is `input` unless it is fed.
Tensor placeholder_with_default(const Operand& input, const Shape& shape, const NameOptions& options = {});

Operation no_op(const NameOptions& options = {});
/// An operation that finishes when all of `inputs` have.
Operation group(const GraphElements& inputs, const NameOptions& options = {});

struct TupleOptions {
  GraphElements control_inputs{};
  std::string name{};
};
/// The same values, none of which is ready before all are. Undefined tensors stay so.
std::vector<Tensor> tuple(const std::vector<Tensor>& tensors, const TupleOptions& options = {});

}  // namespace tfcpp
