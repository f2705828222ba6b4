#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/op_def.h"

namespace tfcpp::engine {

using ValueId = int;

/// Ops in the order in which they take effect, before any input's shape is known. Every graph reaches the engine as
/// one of these.
struct Program {
  struct Value {
    TensorSpec spec;  // As far as the graph knows it.
    Tensor constant;
  };
  struct Op {
    const OpDef* def;
    Attrs attrs;  // Complete.
    std::string device;
    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
    /// For a loop.
    std::shared_ptr<const Program> condition{}, body{};
    bool is_coarse = false;  // Whether a product may round its factors to bfloat16.
  };

  std::vector<Value> values;
  std::vector<Op> ops;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
};

/// Runs one op for which a plan has no kernel. This is all that the engine sees of libtensorflow.
using RunOp = Tensors (*)(const OpDef& op, std::span<const Tensor> inputs, const Attrs& attrs,
                          const std::string& device);

}  // namespace tfcpp::engine
