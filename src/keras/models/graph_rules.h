#pragma once

#include "tfcpp/keras/layer.h"

/// What sequential and functional models both require.
namespace tfcpp::keras {

/// Whether it came from `keras::input`.
bool is_model_input(const KerasTensor& tensor);

/// `given` in the order and dtypes of `declared`. A dict is matched by `declared`'s keys, or else by the inputs' names.
/// As in Python, a last axis of size 1 is added or dropped to fit.
Tensors conform_to_inputs(const Tensors& given, const KerasTensors& declared);

void require_unused_name(const Layer& model, const Handle<Layer>& layer);

}  // namespace tfcpp::keras
