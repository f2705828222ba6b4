#include "tfcpp/keras/functional.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "keras/models/graph_rules.h"

namespace tfcpp::keras {
namespace {

/// A depth-first walk back from a model's output.
struct Walk {
  explicit Walk(const KerasTensor& output) { visit(output); }

  void visit(const KerasTensor& tensor) {
    if (!seen.insert(tensor.id()).second) return;
    if (std::ranges::find(layers, tensor.layer()) == layers.end()) layers.push_back(tensor.layer());
    for (const KerasTensor& input : tensor.inputs()) visit(input);
    tensors.push_back(tensor);
  }

  std::set<const void*> seen;
  std::vector<Handle<Layer>> layers;  // In the order that they were met.
  std::vector<KerasTensor> tensors;   // Each after its inputs.
};

/// Python's order, which its files depend on: farthest from the output first, and then as the walk met them.
std::vector<Handle<Layer>> layers_in_order(const Walk& walk) {
  std::map<const void*, int> tensor_depth;
  std::map<const Layer*, int> layer_depth;
  for (const KerasTensor& tensor : std::views::reverse(walk.tensors)) {
    int& depth = layer_depth[&*tensor.layer()];
    depth = std::max(depth, tensor_depth[tensor.id()]);
    for (const KerasTensor& input : tensor.inputs())
      tensor_depth[input.id()] = std::max(tensor_depth[input.id()], depth + 1);
  }
  std::vector<Handle<Layer>> layers = walk.layers;
  std::ranges::stable_sort(layers, std::greater(), [&](const Handle<Layer>& layer) { return layer_depth[&*layer]; });
  return layers;
}

}  // namespace

Functional::Functional(const KerasTensor& input, const KerasTensor& output, const LayerOptions& options)
    : Model(options) {
  require_input(input);
  const Walk walk(output);
  for (const KerasTensor& tensor : walk.tensors) {
    if (!tensor.inputs().empty() || tensor.id() == input.id()) continue;
    throw InvalidArgumentError("Expected the model's output to be computed from its input '", input.layer()->name(),
                               "' alone, but it needs '", tensor.layer()->name(), "'");
  }
  for (const Handle<Layer>& layer : layers_in_order(walk)) {
    require_unused_name(*this, layer);
    register_layer("", layer);
  }
  tensors_ = walk.tensors;
  set_output_spec(output.spec());
}

Tensor Functional::call(const Tensor& inputs, const CallOptions& options) {
  std::map<const void*, Tensor> values{{tensors_.front().id(), inputs}};
  for (const KerasTensor& tensor : std::views::drop(tensors_, 1)) {
    std::vector<Tensor> arguments;
    for (const KerasTensor& input : tensor.inputs()) arguments.push_back(values.at(input.id()));
    values[tensor.id()] = tensor.layer()(arguments, options);
  }
  return values.at(tensors_.back().id());
}

Tensor Functional::convert_input(const Tensor& input) const { return conform_to_input(input, tensors_.front()); }

Handle<Functional> model(const KerasTensor& input, const KerasTensor& output, const LayerOptions& options) {
  return make<Functional>(input, output, options);
}

}  // namespace tfcpp::keras
