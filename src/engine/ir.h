#pragma once

#include <iosfwd>
#include <memory>

#include "engine/native_op.h"
#include "engine/program.h"

namespace tfcpp::engine {

inline constexpr int kNone = -1;

struct Value {
  TensorSpec spec;
  Tensor constant{};
  ValueId view_of = kNone;               // The value whose memory it shares.
  std::optional<TensorSpec> variable{};  // For a variable's handle, the variable's shape and dtype.
};

struct Node {
  enum class Kind : std::uint8_t {
    native,
    unplanned,  ///< Run through `RunOp`: by libtensorflow, or natively once its inputs' values are known.
    store,      ///< Makes its input the value of a variable.
  };

  Kind kind = Kind::native;
  std::string label{};
  const OpDef* op = nullptr;
  Attrs attrs{};
  std::string device{};
  std::shared_ptr<const NativeOp> native{};
  std::vector<ValueId> inputs{};
  std::vector<ValueId> outputs{};
  bool needs_tensorflow = false;
  int variable = kNone;  // For a store, its position in `Ir::variables`.

  bool has_role(NativeOp::Role role) const { return kind == Kind::native && native->role() == role; }
  bool may_fail() const { return kind == Kind::unplanned || (kind == Kind::native && native->may_fail()); }
};

/// A variable that the code reads or writes.
struct VariableUse {
  std::size_t input;  // The position of its handle among the inputs.
  ValueId initial;    // Its value when the code starts.
  bool read = false;  // Whether `initial` is needed.
  bool written = false;
};

/// Straight-line code for known shapes, which the passes rewrite. Each value is defined once.
struct Ir {
  std::vector<Value> values;
  std::vector<Node> nodes;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  std::vector<VariableUse> variables;

  ValueId add(Value value);
  /// The value that owns the memory of `id`.
  ValueId storage(ValueId id) const;
  std::size_t bytes(ValueId id) const;
  InputViews views(std::span<const ValueId> ids) const;
  Specs specs(std::span<const ValueId> ids) const;
};

/// A registered op, in the form that a node holds.
std::shared_ptr<const NativeOp> unowned(const NativeOp* op);

/// One line, such as `%3 float32(2,) = Relu(%1)`.
std::string describe(const Ir& ir, const Node& node);
std::ostream& operator<<(std::ostream& out, const Ir& ir);

/// Throws unless every value is defined once, before it is used.
void verify(const Ir& ir);

}  // namespace tfcpp::engine
