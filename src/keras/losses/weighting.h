#pragma once

#include "tfcpp/keras/loss.h"

/// What the bases of losses and metrics share.
namespace tfcpp::keras {

/// `sample_weight` times `mask`, in `dtype`. Either may be undefined, and so is the result if both are.
Tensor masked_weights(const Tensor& sample_weight, const Tensor& mask, DType dtype);

/// The number of elements, as a scalar that is constant if the shape is known.
Tensor element_count(const Tensor& x, DType dtype);

/// The arguments of an object that wraps a C++ function, which no file can hold.
Arguments unsavable_function();

}  // namespace tfcpp::keras
