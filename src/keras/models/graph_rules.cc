#include "keras/models/graph_rules.h"

#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {

void require_input(const KerasTensor& tensor) {
  if (tensor.inputs().empty()) return;
  throw InvalidArgumentError("Expected a model's input to come from keras::input, got the result of layer '",
                             tensor.layer()->name(), "'");
}

Tensor conform_to_input(const Tensor& given, const KerasTensor& declared) {
  const Shape& expected = declared.shape();
  Tensor fitted = given;
  if (given.rank() == expected.rank() + 1 && given.shape()[-1] == 1) fitted = squeeze(given, {.axis = -1});
  if (given.rank() == expected.rank() - 1 && expected[-1] == 1) fitted = expand_dims(given, -1);
  if (fitted.shape().is_compatible_with(expected)) return cast(fitted, declared.dtype());
  throw InvalidArgumentError("expected shape ", expected, ", got ", given.shape(),
                             ". The first axis is the batch, even for one sample");
}

void require_unused_name(const Layer& model, const Handle<Layer>& layer) {
  for (const Layer::Child& child : model.children()) {
    if (child.layer->name() != layer->name()) continue;
    throw InvalidArgumentError("Expected the layers of a model to have different names, got '", layer->name(),
                               "' twice. Rename one, or use a functional model to apply one layer twice");
  }
}

}  // namespace tfcpp::keras
