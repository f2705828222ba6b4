#pragma once

#include <deque>
#include <iosfwd>
#include <memory>

#include "engine/native_op.h"
#include "engine/program.h"

namespace tfcpp::engine {

inline constexpr int kNone = -1;

/// What is known of a tensor list before the code runs.
struct KnownList {
  std::int64_t length;
  TensorSpec element;
  ValueId rows = kNone;      // Its elements as one tensor, if it has any yet.
  ValueId repeated = kNone;  // The value that every element is, if there is one.
  bool is_zeros = false;
};

struct Value {
  TensorSpec spec;
  Tensor constant{};
  ValueId view_of = kNone;               // The value whose memory it shares.
  std::optional<TensorSpec> variable{};  // For a variable's handle, the variable's shape and dtype.
  std::optional<KnownList> list{};
  bool steady = false;  // Whether it is weights, which seldom change from run to run.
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
  bool is_coarse = false;   // Whether a product may round its factors to bfloat16.
  bool is_checked = false;  // For an unplanned node, whether it is known not to fail.
  int variable = kNone;     // For a store, its position in `Ir::variables`.

  bool has_role(NativeOp::Role role) const { return kind == Kind::native && native->role() == role; }
  /// Whether it is this op, native and not fused with any other.
  bool is(std::string_view type) const { return kind == Kind::native && label == type; }
  bool may_fail() const { return kind == Kind::native ? native->may_fail() : kind == Kind::unplanned && !is_checked; }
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
  std::deque<Value> values;
  /// Arithmetic on weights alone. It comes first, and is done again only when they change.
  std::vector<Node> prologue;
  std::vector<Node> nodes;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  std::vector<VariableUse> variables;

  ValueId add(Value value);
  /// The value that owns the memory of `id`.
  ValueId storage(ValueId id) const;
  /// `id` under another shape.
  ValueId reshaped(ValueId id, const Shape& shape);
  const Shape& shape(ValueId id) const { return values[id].spec.shape; }
  std::size_t bytes(ValueId id) const;
  bool is_steady(ValueId id) const;
  /// The value of a float32 constant with one element.
  std::optional<float> scalar(ValueId id) const;
  InputViews views(std::span<const ValueId> ids) const;
  Specs specs(std::span<const ValueId> ids) const;
  std::optional<RowSplit> split_rows(const Node& node) const;
};

/// What a pass makes of several ops. Its shapes are known from the start.
class FusedOp : public NativeOp {
 public:
  std::optional<Specs> infer(const OpView& /*view*/) const final { return std::nullopt; }
};

/// A fused op that is no more than a way to make its kernel.
class KernelOp final : public FusedOp {
 public:
  using Build = std::function<kernels::Kernel(const OpView& view, const Specs& outputs, int threads)>;
  KernelOp(Build build, std::optional<RowSplit> split) : build_(std::move(build)), split_(std::move(split)) {}

  kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const override {
    return build_(view, outputs, threads);
  }
  std::optional<RowSplit> split_rows(const OpView& /*view*/, const Specs& /*outputs*/) const override { return split_; }

 private:
  Build build_;
  std::optional<RowSplit> split_;
};

/// An op that runs code of its own many times.
class NestedOp : public FusedOp {
 public:
  virtual Ir body() const = 0;
};

/// A registered op, in the form that a node holds.
std::shared_ptr<const NativeOp> unowned(const NativeOp* op);

/// A node for the native op `type`, with its default attributes.
Node native_node(const Ir& ir, std::string_view type, std::vector<ValueId> inputs, ValueId output);

/// `ir` for `count` rows of its `rows`. A value that `is_split` has a whole multiple of `rows` on its first axis.
Ir with_rows(Ir ir, const std::vector<bool>& is_split, std::int64_t rows, std::int64_t count);

/// One line, such as `%3 float32(2,) = Relu(%1)`.
std::string describe(const Ir& ir, const Node& node);
std::ostream& operator<<(std::ostream& out, const Ir& ir);

/// Throws unless every value is defined once, before it is used.
void verify(const Ir& ir);

}  // namespace tfcpp::engine
