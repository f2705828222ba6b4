#pragma once

#include <unordered_map>

#include "engine/ir.h"

namespace tfcpp::engine {

/// Adds a program's ops to an IR one by one, propagating shapes and folding constants.
class IrBuilder final : private Expander {
 public:
  enum class Outcome : std::uint8_t {
    added,
    added_last,         ///< Nothing can be planned after it until it has run.
    needs_own_segment,  ///< It was not added.
  };

  IrBuilder(Ir& ir, const Program& program, RunOp run_op) : ir_(ir), program_(program), run_op_(run_op) {}

  /// Says what a value of the program is in the IR.
  void bind(ValueId source, ValueId id) { ids_[source] = id; }
  ValueId id_of(ValueId source);

  Outcome add(const Program::Op& op);

 private:
  using Ids = std::vector<ValueId>;

  int constant(const Tensor& value) override { return ir_.add({value.spec(), value}); }
  int apply(std::string_view type, std::vector<int> inputs, const Attrs& attrs) override;

  Ids constants(const Tensors& values);
  Ids append(Node node, const Specs& specs);
  /// Returns the outputs, or leaves `node` alone if its kernel does not take it.
  std::optional<Ids> add_native(Node& node);
  Outcome add_unplanned(const Program::Op& op, Node node, Ids& outputs);

  Ir& ir_;
  const Program& program_;
  RunOp run_op_;
  std::unordered_map<ValueId, ValueId> ids_;  // From the program's values to the IR's.
};

}  // namespace tfcpp::engine
