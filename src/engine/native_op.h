#pragma once

#include <memory>
#include <optional>

#include "core/op_view.h"
#include "kernels/elementwise.h"
#include "kernels/epilogue.h"

namespace tfcpp::engine {

/// How an op may be run on a few rows at a time, where a row is one index of the first axis.
struct RowSplit {
  using Flags = SmallVector<std::uint8_t, 4>;

  /// Whether each input is cut into rows, or needed whole.
  Flags inputs;
  /// Whether the outputs are the sums of the pieces' outputs, as opposed to being cut into rows too.
  bool summed = false;
};

struct Blocks {
  std::size_t input = 0;
  SmallVector<std::size_t, 2> offsets{};
};

/// What the engine knows of one op type: its shape rule and its kernel.
class NativeOp {
 public:
  enum class Role : std::uint8_t {
    kernel,       ///< Has a kernel of its own.
    elementwise,  ///< An `ElementwiseOp`, which can be fused with others.
    view,         ///< Gives its first input's memory a new shape.
    shape,        ///< Reads only its input's shape.
    variable,     ///< Reads or writes a variable.
    composite,    ///< A `CompositeOp`, which a plan replaces by others.
  };

  virtual ~NativeOp() = default;

  virtual Role role() const { return Role::kernel; }

  /// The outputs' shapes and dtypes, from inputs whose shapes may be partly unknown. It throws for a plain mistake,
  /// and returns nothing for a call that libtensorflow should judge.
  virtual std::optional<Specs> infer(const OpView& view) const = 0;

  /// Whether the kernel takes a call that `infer` accepted.
  virtual bool supports(const OpView& /*view*/) const { return true; }

  /// It must take sizes from `outputs` and the inputs' shapes, and not from a constant input that lists them, because
  /// it may be asked for just a few rows.
  virtual kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const;

  virtual std::optional<RowSplit> split_rows(const OpView& /*view*/, const Specs& /*outputs*/) const {
    return std::nullopt;
  }

  /// Whether this call leaves the elements of its first input as they are, in their order.
  virtual bool is_view(const OpView& /*view*/) const { return role() == Role::view; }
  /// If each output is one block of an input's memory: which input, and at how many bytes each starts.
  virtual std::optional<Blocks> as_blocks(const OpView& /*view*/, const Specs& /*outputs*/) const {
    return std::nullopt;
  }
  /// Whether an input is known to be only computed on, so that its values cannot matter to a shape.
  virtual bool is_data(std::size_t /*input*/) const { return false; }
  /// Whether an input is usually weights, which the kernel may pack.
  virtual bool takes_weights(std::size_t /*input*/) const { return false; }
  /// Whether the kernel is right for tensors with no elements too.
  virtual bool takes_empty() const { return false; }
  /// Whether the kernel throws for some values, which fixes its place among side effects.
  virtual bool may_fail() const { return false; }
  /// Whether the kernel starts work that goes on without it. It runs as early as it can, but never while planning.
  virtual bool is_asynchronous() const { return false; }
  /// Whether eager calls should keep what `build` returns.
  virtual bool is_slow_to_build() const { return false; }

  /// Nothing for a mistake too, which is raised again when the op's turn comes, after the side effects before it.
  std::optional<Specs> infer_quietly(const OpView& view) const;
  /// Whether the engine can run a call whose outputs are `outputs`.
  bool can_run(const OpView& view, const Specs& outputs) const;
};

/// An op each of whose output elements depends on the same element of its broadcast operands.
class ElementwiseOp : public NativeOp {
 public:
  Role role() const final { return Role::elementwise; }
  kernels::Kernel build(const OpView& view, const Specs& outputs, int threads) const final;

  /// Adds the op to `expression`, given the term for each of its inputs, and returns the term of its result.
  virtual int emit(const OpView& view, std::span<const int> terms, kernels::Expression& expression) const = 0;

  /// An input that is not data gives the output's shape, and is not read.
  bool is_data(std::size_t /*input*/) const override { return true; }

  /// The op's loop, if the op is just that, and the dtypes alone show that the call is valid.
  virtual const kernels::LoopEntry* single_loop(std::span<const Tensor> /*inputs*/) const { return nullptr; }
};

/// A matrix product or a convolution of float32 data and weights, to which a plan can attach an epilogue.
class ProductOp : public NativeOp {
 public:
  bool takes_weights(std::size_t input) const final { return input == 1; }
  kernels::Kernel build(const OpView& view, const Specs& /*outputs*/, int threads) const final {
    return build_with(view, {.threads = threads});
  }

  /// It looks at just the first two inputs.
  virtual kernels::Kernel build_with(const OpView& view, const kernels::ProductOptions& options) const = 0;
  /// How many adjacent elements of the result are the epilogue's channels.
  virtual std::int64_t channels(const OpView& view) const = 0;
};

/// Adds native ops to a plan. Values are known by number.
class Expander {
 public:
  virtual ~Expander() = default;
  virtual int constant(const Tensor& value) = 0;
  /// Returns the op's only result.
  virtual int apply(std::string_view type, std::vector<int> inputs, const Attrs& attrs) = 0;

  int reshape(int value, const Shape& shape) {
    return apply("Reshape", {value, constant(Tensor::copy_of(shape.dims()))}, {});
  }
};

/// An op that is a few others in a row, which then fuse like any. An eager call of it is left to libtensorflow.
class CompositeOp : public NativeOp {
 public:
  Role role() const final { return Role::composite; }
  virtual std::vector<int> expand(const OpView& view, const std::vector<int>& inputs, Expander& plan) const = 0;
};

/// Whether elementwise kernels can copy and choose elements of this dtype.
inline bool has_loops(DType dtype) { return kernels::find_loop("Identity", dtype, dtype) != nullptr; }

/// Null if the engine does not know the op.
const NativeOp* find_native(const OpDef& op);
/// Teaches the engine an op that libtensorflow does not have, and which is therefore native with either back end.
void add_own_op(const OpDef& op, std::unique_ptr<NativeOp> native);

/// The kernel of `expression`, over the inputs of `view`.
kernels::Kernel build_expression(const kernels::Expression& expression, const OpView& view, const Shape& shape,
                                 int threads);

}  // namespace tfcpp::engine
