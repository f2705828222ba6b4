#include "tfcpp/autodiff/gradients.h"

#include <unordered_set>

#include "autodiff/backward.h"
#include "graph/graph_data.h"
#include "tfcpp/graph/graph.h"

namespace tfcpp {
namespace {

std::vector<Gradient> add_gradients(const std::vector<Tensor>& ys, const Sources& xs, const GradientsOptions& options,
                                    bool keep_sparse) {
  if (ys.empty() || !ys[0].is_symbolic())
    throw InvalidArgumentError("gradients: expected tensors of a graph. For eager tensors, use a GradientTape");
  if (!options.grad_ys.empty() && options.grad_ys.size() != ys.size())
    throw InvalidArgumentError("gradients: expected ", ys.size(), " grad_ys, got ", options.grad_ys.size());
  const Graph graph = Operation(ys[0]).graph();
  graph::GraphData& data = graph.data();
  const Scope building = graph.as_default();
  const Scope named = graph.name_scope(options.name);
  const auto locked = data.lock();

  std::vector<autodiff::Target> targets;
  std::vector<const graph::Node*> roots;
  for (std::size_t i = 0; i < ys.size(); ++i) {
    targets.push_back({ys[i], options.grad_ys.empty() ? Tensor() : options.grad_ys[i]});
    roots.push_back(data.find_element(ys[i]).node);
  }
  // What came from outside a traced function is known there by its capture.
  Sources sources = xs;
  for (Source& source : sources) source.tensor = data.resolve(source.tensor).tensor();
  std::unordered_set<const graph::Node*> stopped;
  for (const Tensor& tensor : options.stop_gradients) stopped.insert(data.resolve(tensor).node);

  std::vector<RecordedOp> ops;
  for (const graph::Node* node : graph::with_ancestors(roots)) {
    if (!stopped.contains(node) && !node->inputs.empty()) ops.push_back(autodiff::as_recorded(data.node(node->id)));
  }
  const auto in_graph = [&](const Tensor& tensor) { return data.resolve(tensor).tensor(); };
  std::vector<Gradient> results = autodiff::backward(ops, targets, sources, options.unconnected_gradients);
  for (Gradient& result : results) {
    if (const IndexedSlices* slices = keep_sparse ? result.slices() : nullptr)
      result = IndexedSlices{in_graph(slices->values), in_graph(slices->indices), in_graph(slices->dense_shape)};
    else if (result.defined())
      result = in_graph(result.to_dense());
  }
  return results;
}

}  // namespace

std::vector<Tensor> gradients(const std::vector<Tensor>& ys, const Sources& xs, const GradientsOptions& options) {
  return autodiff::to_dense(add_gradients(ys, xs, options, false));
}

std::vector<Gradient> sparse_gradients(const std::vector<Tensor>& ys, const Sources& xs,
                                       const GradientsOptions& options) {
  return add_gradients(ys, xs, options, true);
}

}  // namespace tfcpp
