// A Jacobian is one backward walk for each element of the target. In a graph that is one loop.
#include "autodiff/jacobian.h"

#include "autodiff/backward.h"
#include "autodiff/formulas.h"
#include "core/thread_state.h"
#include "graph/node.h"
#include "tfcpp/ops/control_flow.h"

namespace tfcpp::autodiff {
namespace {

/// Tells `tapes` of the branches and loops that a walk over `walked` has given more outputs.
void amend_tapes(const Tape& walked, const std::vector<std::shared_ptr<Tape>>& tapes) {
  for (const RecordedOp& op : walked.ops()) {
    if (!op.outputs[0].is_symbolic()) continue;
    graph::Node& node = *graph::output_of(op.outputs[0]).node;
    if (node.outputs.size() == op.outputs.size()) continue;
    for (const auto& tape : tapes) tape->amend(as_recorded(node));
  }
}

/// For each source, its gradients stacked: one for each position in `element_shape`, the last axes of the target.
std::vector<Tensor> gradients_by_element(Tape& tape, const Tensor& target, const Tensor& element_shape,
                                         const Sources& sources, UnconnectedGradients unconnected) {
  if (!is_floating(target.dtype()) && !is_complex(target.dtype())) {
    throw InvalidArgumentError("Expected the target of a Jacobian to be floating or complex, got ", target.dtype());
  }
  const Tensor count = reduce_prod(element_shape);
  const auto tapes = thread_state().context.tapes;  // A loop's body does not see them.
  const auto walk = [&](const Tensor& position) {
    const Tensor chosen = reshape(cast(range(count) == position, target.dtype()), element_shape);
    const Target seeded{target, broadcast_to(chosen, sizes(target))};
    std::vector<Tensor> gradients = to_dense(backward(tape, {&seeded, 1}, sources, unconnected));
    amend_tapes(tape, tapes);
    return gradients;
  };
  // One walk at least, which tells what is connected.
  std::vector<Tensor> stacked = map_fn(walk, range(maximum(count, 1)));
  for (Tensor& rows : stacked) {
    if (rows.defined()) rows = between(rows, 0, count);
  }
  return stacked;
}

/// `result` with the shape of `target` followed by that of `source`, less its first `skipped` axes.
Tensor with_both_shapes(const Tensor& result, const Tensor& target, const Source& source, int skipped) {
  Tensor shaped = reshape(result, joined({sizes(target), sizes(source.tensor)[slice(skipped, none)]}));
  if (target.shape().has_rank() && source.value.shape.has_rank()) {
    Dims dims = target.shape().dims();
    for (const std::int64_t size : source.value.shape | std::views::drop(skipped)) dims.push_back(size);
    shaped.set_shape(dims);
  }
  return shaped;
}

}  // namespace

std::vector<Tensor> jacobian(Tape& tape, const Tensor& target, const Sources& sources,
                             UnconnectedGradients unconnected) {
  std::vector<Tensor> results = gradients_by_element(tape, target, sizes(target), sources, unconnected);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].defined()) results[i] = with_both_shapes(results[i], target, sources[i], 0);
  }
  return results;
}

Tensor batch_jacobian(Tape& tape, const Tensor& target, const Source& source, UnconnectedGradients unconnected) {
  const auto batch = [](const Shape& shape) { return shape.has_rank() ? Shape{shape[0]} : Shape{-1}; };
  const auto is_too_small = [](const Shape& shape) { return shape.has_rank() && shape.rank() < 2; };
  if (is_too_small(target.shape()) || is_too_small(source.value.shape) ||
      !batch(target.shape()).is_compatible_with(batch(source.value.shape))) {
    throw InvalidArgumentError(
        "batch_jacobian: expected a target and a source of rank 2 or more with one batch size, got ", target.shape(),
        " and ", source.value.shape);
  }
  const Tensor stacked = gradients_by_element(tape, target, sizes(target)[slice(1, none)], {source}, unconnected)[0];
  if (!stacked.defined()) return {};
  const Tensor batch_first = raw::Transpose(stacked, joined({1, 0, range(2, rank(stacked))}));
  return with_both_shapes(batch_first, target, source, 1);
}

}  // namespace tfcpp::autodiff
