#pragma once

#include "tfcpp/keras/layer.h"

// What Sequential and Functional models both ask of their inputs and layers.
namespace tfcpp::keras {

/// Throws unless `tensor` came from `keras::input`.
void require_input(const KerasTensor& tensor);

/// `given` in the dtype and rank of `declared`. A last axis of size 1 is added or dropped if that makes it fit.
Tensor conform_to_input(const Tensor& given, const KerasTensor& declared);

/// Throws if another of the layers of `model` has the name of `layer`.
void require_unused_name(const Layer& model, const Handle<Layer>& layer);

}  // namespace tfcpp::keras
