#include "tfcpp/keras/keras_tensor.h"

#include <utility>

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras {
namespace {

/// Where a model's input comes from. Summaries and Python's files list it as a layer.
class InputLayer : public Layer {
 public:
  InputLayer(const TensorSpec& spec, const std::string& name) : Layer({.name = name}) { set_output_spec(spec); }

 private:
  Tensor call(const Tensor& inputs, const CallOptions& /*options*/) override { return inputs; }
};

}  // namespace

struct KerasTensor::Node {
  TensorSpec spec;
  Handle<Layer> layer;
  std::vector<KerasTensor> inputs;
};

KerasTensor::KerasTensor(const TensorSpec& spec, const Handle<Layer>& layer, std::vector<KerasTensor> inputs)
    : node_(std::make_shared<const Node>(Node{spec, layer, std::move(inputs)})) {}

const TensorSpec& KerasTensor::spec() const { return node_->spec; }
const Handle<Layer>& KerasTensor::layer() const { return node_->layer; }
const std::vector<KerasTensor>& KerasTensor::inputs() const { return node_->inputs; }

KerasTensor input(const Shape& shape, const InputOptions& options) {
  if (!shape.has_rank())
    throw InvalidArgumentError("input: expected a shape of known rank. Use -1 for a size that varies");
  std::vector<std::int64_t> dims{-1};
  dims.insert(dims.end(), shape.begin(), shape.end());
  const TensorSpec spec{dims, options.dtype};
  return {spec, make<InputLayer>(spec, options.name), {}};
}

}  // namespace tfcpp::keras
