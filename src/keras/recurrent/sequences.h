#pragma once

#include "keras/support/axes.h"

/// The two leading axes of a batch of sequences. Each function uses the sizes that are known statically.
namespace tfcpp::keras {

/// Throws unless `inputs` are sequences, and `mask` is undefined or has their leading axes.
void check_steps(const Tensor& inputs, const Tensor& mask);

/// What is left of `shape` without its first `count` axes.
Shape trailing(const Shape& shape, int count = 1);
/// `rest` with one more axis in front.
Shape with_leading(std::int64_t size, const Shape& rest);

/// `x` with its first two axes as one.
Tensor merge_leading_axes(const Tensor& x);
/// Undoes that, for a result with as many rows as the merged `original`.
Tensor split_leading_axis(const Tensor& x, const Tensor& original);

}  // namespace tfcpp::keras
