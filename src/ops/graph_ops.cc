#include "tfcpp/ops/graph_ops.h"

#include "tfcpp/dispatch/execute.h"
#include "tfcpp/dispatch/nest.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {

Tensor placeholder(DType dtype, const Shape& shape, const NameOptions& options) {
  if (executing_eagerly() || inside_function()) {
    throw FailedPreconditionError(
        "A placeholder belongs in a Graph, inside as_default(). Eager code and traced functions take arguments "
        "instead");
  }
  return raw_ops::Placeholder(dtype, {shape, options.name});
}

Tensor placeholder_with_default(const Operand& input, const Shape& shape, const NameOptions& options) {
  return raw_ops::PlaceholderWithDefault(input.to_tensor(), shape, options);
}

Operation no_op(const NameOptions& options) { return executing_eagerly() ? Operation() : raw_ops::NoOp(options); }

Operation group(const GraphElements& inputs, const NameOptions& options) {
  const Scope after = control_dependencies(inputs);
  return no_op({options.name.empty() ? "group_deps" : options.name});
}

std::vector<Tensor> tuple(const std::vector<Tensor>& tensors, const TupleOptions& options) {
  GraphElements awaited = options.control_inputs;
  for (const Tensor& tensor : tensors) {
    if (tensor.defined() && tensor.is_symbolic()) awaited.emplace_back(tensor);
  }
  const Scope after = control_dependencies({group(awaited)});
  return nest::map_structure([&](const Tensor& tensor) { return raw_ops::Identity(tensor, {options.name}); }, tensors);
}

}  // namespace tfcpp
