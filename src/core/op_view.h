#pragma once

#include <optional>
#include <span>

#include "core/op_def.h"

namespace tfcpp {

using Specs = SmallVector<TensorSpec, 2>;

/// What is known of one input of an op.
struct InputView {
  const TensorSpec* spec = nullptr;
  const Tensor* value = nullptr;         // Null unless it is known.
  const TensorSpec* variable = nullptr;  // For a variable's handle, the variable's shape and dtype.
};
using InputViews = SmallVector<InputView, 4>;

/// Views of eager tensors.
InputViews view_inputs(std::span<const Tensor> inputs);

/// The elements of `value`, if there is one and it is int32 or int64.
std::optional<Dims> read_ints(const Tensor* value);

/// One use of an op, as shape rules and kernels see it, whether it is eager, in a graph or in a plan.
struct OpView {
  const OpDef& op;
  const Attrs& attrs;
  std::span<const InputView> inputs;

  DType dtype(std::size_t input) const { return inputs[input].spec->dtype; }
  const Shape& shape(std::size_t input) const { return inputs[input].spec->shape; }
  std::optional<Dims> ints(std::size_t input) const { return read_ints(inputs[input].value); }
  template <class T>
  const T& attr(std::string_view name) const {
    return attrs.get<T>(name);
  }

  /// Throws an `InvalidArgumentError` that names the op.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw InvalidArgumentError(op.name, ": ", parts...);
  }
};

}  // namespace tfcpp
