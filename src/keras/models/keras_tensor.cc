// Calling layers on tensors that stand for a model's.
#include "tfcpp/keras/keras_tensor.h"

#include <atomic>

#include "keras/layer/state.h"
#include "keras/models/node.h"
#include "tfcpp/dispatch/concrete_function.h"

namespace tfcpp::keras {
namespace {

KerasTensors results_of(const std::shared_ptr<const Node>& node) {
  return node->outputs.map(
      [&, index = std::size_t{0}](const TensorSpec& /*spec*/) mutable { return KerasTensor(node, index++); });
}

/// What `call` returns for symbolic tensors of such `specs`.
TensorSpecs trace(const Layer& layer, const std::vector<TensorSpec>& specs,
                  const std::function<Tensors(const std::vector<Tensor>&)>& call) {
  TensorSpecs outputs;
  const auto body = [&](const std::vector<Tensor>& symbolic) {
    outputs = call(symbolic).map([](const Tensor& output) { return output.spec(); });
    return std::vector<Tensor>();
  };
  std::ignore = ConcreteFunction(body, specs);
  forget_losses(layer);
  return outputs;
}

std::shared_ptr<const Node> connected_call(const Layer& layer) {
  if (auto node = LayerAccess::first_node(layer)) return node;
  throw FailedPreconditionError(layer.class_name(), " '", layer.name(),
                                "' is not part of a model that starts with keras::input");
}

}  // namespace

const Node& KerasTensor::node() const {
  if (!node_) throw InvalidArgumentError("Expected a KerasTensor, got an undefined one");
  return *node_;
}
const TensorSpec& KerasTensor::spec() const { return node().outputs[index_]; }
const Handle<Layer>& KerasTensor::layer() const { return node().layer; }

std::vector<KerasTensor> Node::sources() const {
  const std::size_t by_position = std::min(positional, inputs.size());
  std::vector<KerasTensor> all(inputs.begin(), inputs.begin() + by_position);
  std::map<std::string, KerasTensors> keywords{{"attention_mask", options.attention_mask},
                                               {"initial_state", options.initial_state}};
  const std::vector<std::string> names = layer->input_names();
  for (std::size_t i = by_position; i < inputs.size(); ++i) keywords[names.at(i)] = inputs[i];
  if (names.empty()) keywords["mask"] = options.mask;
  for (std::size_t i = 0; i < std::min(names.size(), options.mask.size()); ++i)
    keywords[names[i] + "_mask"] = options.mask[i];
  for (const auto& [keyword, tensors] : keywords)
    std::ranges::copy_if(tensors, std::back_inserter(all), &KerasTensor::defined);
  return all;
}

KerasTensors make_call(Node node) {
  std::map<const void*, std::size_t> places;
  std::vector<TensorSpec> specs;
  for (const KerasTensor& source : node.sources()) {
    if (places.emplace(source.id(), specs.size()).second) specs.push_back(source.spec());
  }
  node.outputs = trace(*node.layer, specs, [&](const std::vector<Tensor>& symbolic) {
    const auto value_of = [&](const KerasTensor& t) { return t.defined() ? symbolic[places.at(t.id())] : Tensor(); };
    return node.layer->call_all(node.inputs.map(value_of), map_tensors(node.options, value_of));
  });
  return LayerAccess::connect(std::move(node));
}

KerasTensors LayerAccess::connect(Node node) {
  static std::atomic<std::uint64_t> calls = 0;
  node.serial = ++calls;
  const auto shared = std::make_shared<const Node>(std::move(node));
  Layer::State& state = *shared->layer->state_;
  const std::scoped_lock lock(state.mutex);
  std::erase_if(state.nodes, [](const auto& old) { return old.expired(); });
  state.nodes.push_back(shared);
  return results_of(shared);
}

std::shared_ptr<const Node> LayerAccess::first_node(const Layer& layer) {
  const std::scoped_lock lock(layer.state_->mutex);
  for (const auto& weak : layer.state_->nodes) {
    if (auto node = weak.lock()) return node;
  }
  return nullptr;
}

KerasTensor Layer::operator()(const KerasTensor& inputs, const KerasCallOptions& options) {
  return (*this)(KerasTensors(inputs), options);
}
KerasTensor Layer::operator()(const KerasTensor& first, const KerasTensor& second, const KerasCallOptions& options) {
  return (*this)(KerasTensors{first, second}, options);
}
KerasTensor Layer::operator()(const KerasTensors& inputs, const KerasCallOptions& options) {
  return only_result(*this, call_all(inputs, options));
}

KerasTensors Layer::call_all(const KerasTensors& inputs, const KerasCallOptions& options) {
  const auto self = weak_from_this().lock();
  if (!self) {
    throw FailedPreconditionError(class_name(), " '", name(),
                                  "' is not shared, so a model cannot keep it. Construct it with keras::make");
  }
  if (inputs.empty()) throw InvalidArgumentError(class_name(), " '", name(), "': expected inputs, got an empty list");
  return make_call({Handle(self), inputs, options});
}

KerasTensors Layer::inputs() const { return connected_call(*this)->inputs; }
KerasTensors Layer::outputs() const { return results_of(connected_call(*this)); }
KerasTensor Layer::output() const { return only_result(*this, outputs()); }
KerasTensor Layer::input() const {
  const KerasTensors all = inputs();
  if (all.size() != 1)
    throw InvalidArgumentError(class_name(), " '", name(), "' has ", all.size(), " inputs. Get them with `inputs`");
  return all[0];
}

TensorSpecs Layer::compute_output_spec(const TensorSpecs& inputs) {
  return trace(*this, inputs.items(),
               [&](const std::vector<Tensor>& symbolic) { return call_all(Tensors::like(inputs, symbolic)); });
}

Shape Layer::compute_output_shape(const Shape& input_shape) {
  return only_result(*this, compute_output_spec(TensorSpec{input_shape, compute_dtype()})).shape;
}

}  // namespace tfcpp::keras
