#include "keras/models/graph_rules.h"

#include "keras/models/node.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace {

Tensor conform_to_input(const Tensor& given, const KerasTensor& declared) {
  // A stateful layer checks the batch size itself, and others take any.
  const Shape expected = declared.shape().with_dim(0, -1);
  Tensor fitted = given;
  if (given.rank() == expected.rank() + 1 && given.shape()[-1] == 1) fitted = squeeze(given, {.axis = -1});
  if (given.rank() == expected.rank() - 1 && expected[-1] == 1) fitted = expand_dims(given, -1);
  if (fitted.shape().is_compatible_with(expected)) return with_mask(cast(fitted, declared.dtype()), mask_of(given));
  throw InvalidArgumentError("expected shape ", expected, ", got ", given.shape(),
                             ". The first axis is the batch, even for one sample");
}

}  // namespace

bool is_model_input(const KerasTensor& tensor) { return tensor.node().inputs.empty(); }

Tensors conform_to_inputs(const Tensors& given, const KerasTensors& declared) {
  if (given.size() != declared.size())
    throw InvalidArgumentError("expected ", declared.size(), " inputs, got ", given.size());
  std::vector<Tensor> fitted;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const std::string& name = declared.is_dict() ? declared.keys()[i] : declared[i].layer()->name();
    fitted.push_back(conform_to_input(given.is_dict() ? given.at(name) : given[i], declared[i]));
  }
  return Tensors::like(declared, fitted);
}

void require_unused_name(const Layer& model, const Handle<Layer>& layer) {
  for (const Layer::Child& child : model.children()) {
    if (child.layer->name() != layer->name()) continue;
    throw InvalidArgumentError("Expected the layers of a model to have different names, got '", layer->name(),
                               "' twice. Rename one, or use a functional model to apply one layer twice");
  }
}

}  // namespace tfcpp::keras
