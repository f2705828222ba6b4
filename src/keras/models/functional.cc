#include "tfcpp/keras/functional.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

#include "keras/layer/state.h"
#include "keras/models/graph_rules.h"
#include "keras/models/node.h"
#include "keras/operations/operation.h"

namespace tfcpp::keras {
namespace {

/// A depth-first walk back from a model's outputs, as far as its inputs.
class Walk {
 public:
  Walk(const KerasTensors& inputs, const KerasTensors& outputs) {
    for (const KerasTensor& input : inputs) {
      if (!ends_.insert(input.id()).second)
        throw InvalidArgumentError("Expected a model's inputs to differ, got that of '", input.layer()->name(),
                                   "' twice");
    }
    for (const KerasTensor& output : outputs) visit_from(output);
    for (const KerasTensor& input : inputs) {
      if (!is_model_input(input) || !seen_.insert(&input.node()).second) continue;
      nodes.insert(nodes.begin(), &input.node());
      met_[&*input.layer()] = -1;
    }
  }

  /// Python's order, which its files depend on: farthest from the outputs first, and then as the walk met them.
  std::vector<Handle<Layer>> layers() const {
    std::map<const Node*, int> node_depth;
    std::map<const Layer*, int> layer_depth;
    std::vector<Handle<Layer>> layers;
    for (const Node* node : std::views::reverse(nodes)) {
      const auto [entry, is_new] = layer_depth.try_emplace(&*node->layer);
      if (is_new) layers.push_back(node->layer);
      const int depth = entry->second = std::max(entry->second, node_depth[node]);
      for (const KerasTensor& source : node->sources())
        node_depth[&source.node()] = std::max(node_depth[&source.node()], depth + 1);
    }
    std::ranges::reverse(layers);
    std::ranges::stable_sort(
        layers, {}, [&](const Handle<Layer>& layer) { return std::pair(-layer_depth[&*layer], met_.at(&*layer)); });
    return layers;
  }

  std::vector<const Node*> nodes;  // Each after its sources.

 private:
  /// With a stack of its own, since a model may be thousands of layers deep.
  void visit_from(const KerasTensor& output) {
    std::vector<std::pair<KerasTensor, bool>> pending{{output, false}};
    while (!pending.empty()) {
      const auto [tensor, sources_are_done] = pending.back();
      pending.pop_back();
      const Node& node = tensor.node();
      if (sources_are_done) nodes.push_back(&node);
      if (sources_are_done || (ends_.contains(tensor.id()) && !is_model_input(tensor)) || !seen_.insert(&node).second)
        continue;
      if (is_model_input(tensor) && !ends_.contains(tensor.id())) {
        throw InvalidArgumentError("Expected the model's outputs to be computed from its inputs alone, but they need '",
                                   node.layer->name(), "'");
      }
      met_.try_emplace(&*node.layer, std::ssize(met_));
      pending.emplace_back(tensor, true);
      for (const KerasTensor& source : std::views::reverse(node.sources())) pending.emplace_back(source, false);
    }
  }

  std::set<const void*> ends_;
  std::set<const Node*> seen_;
  std::map<const Layer*, std::ptrdiff_t> met_;
};

/// Goes through `nodes`, with a `T` for each Keras tensor. `call` gets a node and a function that finds its `T`s.
template <class T, class Call>
Group<T> replay(const std::vector<const Node*>& nodes, const KerasTensors& inputs, const Group<T>& given,
                const KerasTensors& outputs, Call call) {
  std::unordered_map<const void*, int> uses;
  for (const Node* node : nodes) {
    for (const KerasTensor& source : node->sources()) ++uses[source.id()];
  }
  for (const KerasTensor& output : outputs) ++uses[output.id()];

  std::unordered_map<const void*, T> values;
  for (std::size_t i = 0; i < inputs.size(); ++i) values[inputs[i].id()] = given[i];
  const auto value_of = [&](const KerasTensor& tensor) { return tensor.defined() ? values.at(tensor.id()) : T(); };
  for (const Node* node : nodes) {
    if (node->inputs.empty()) continue;
    const Group<T> results = call(*node, value_of);
    for (std::size_t i = 0; i < node->outputs.size(); ++i) values.emplace(&node->outputs[i], results[i]);
    // An eager call then holds only the activations that it still needs.
    for (const KerasTensor& source : node->sources()) {
      if (--uses[source.id()] == 0) values.erase(source.id());
    }
  }
  return outputs.map(value_of);
}

TensorSpec spec_of(const KerasTensor& tensor) { return tensor.spec(); }

}  // namespace

Functional::Functional(const KerasTensors& inputs, const KerasTensors& outputs, const LayerOptions& options)
    : Model({.dtype = options.dtype, .name = options.name}), inputs_(inputs), outputs_(outputs) {
  if (inputs.empty() || outputs.empty()) throw InvalidArgumentError("Expected a model to have inputs and outputs");
  if (!std::ranges::all_of(inputs, is_model_input)) {
    // The same layers are called again, on inputs of this model's own.
    inputs_ = inputs.map([](const KerasTensor& t) {
      return is_model_input(t)
                 ? t
                 : keras::input(t.shape()[slice(1, none)], {.batch_size = t.shape()[0], .dtype = t.dtype()});
    });
    outputs_ = replay(Walk(inputs, outputs).nodes, inputs, inputs_, outputs, [](Node node, const auto& value_of) {
      node.inputs = node.inputs.map(value_of);
      node.options = map_tensors(node.options, value_of);
      return LayerAccess::connect(std::move(node));
    });
  }
  const Walk walk(inputs_, outputs_);
  operations_ = walk.layers();
  for (const Handle<Layer>& layer : operations_) {
    if (is_operation(*layer)) continue;
    require_unused_name(*this, layer);
    append_layer("layers", layer);
  }
  if (!options.trainable) set_trainable(false);
  nodes_ = walk.nodes;
  set_specs(inputs_.map(spec_of), outputs_.map(spec_of));
}

Tensors Functional::call_list(const Tensors& inputs, const CallOptions& options) {
  return replay(nodes_, inputs_, inputs, outputs_, [&](const Node& node, const auto& value_of) {
    CallOptions recorded = map_tensors(node.options, value_of);
    if (options.training.given()) recorded.training = options.training;
    return node.layer->call_all(node.inputs.map(value_of), recorded);
  });
}

Tensors Functional::convert_inputs(const Tensors& inputs) const { return conform_to_inputs(inputs, inputs_); }

Handle<Functional> model(const KerasTensors& inputs, const KerasTensors& outputs, const LayerOptions& options) {
  return make<Functional>(inputs, outputs, options);
}

}  // namespace tfcpp::keras
