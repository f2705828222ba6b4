#pragma once

#include <functional>

#include "tfcpp/core/operand.h"
#include "tfcpp/keras/initializers.h"

/// Keras's initializers, with TensorFlow 1's defaults and its habit: unless it has a seed, one initializer gives each
/// variable different values. A graph's seed decides them.
namespace tfcpp {
namespace v1 {

/// Any Keras initializer converts to one.
using Initializer = std::function<Tensor(const Shape&, DType)>;

struct TruncatedNormalOptions {
  double mean = 0;
  double stddev = 1;
  keras::Seed seed{};
};
Initializer truncated_normal_initializer(const TruncatedNormalOptions& options = {});
Initializer glorot_uniform_initializer(const keras::initializers::FanOptions& options = {});
Initializer orthogonal_initializer(const keras::initializers::OrthogonalOptions& options = {});
Initializer variance_scaling_initializer(const keras::initializers::VarianceScalingOptions& options = {});

}  // namespace v1

/// One value fills the variable. More are reshaped to it.
v1::Initializer constant_initializer(const Operand& value);
v1::Initializer zeros_initializer();
v1::Initializer ones_initializer();
v1::Initializer random_uniform_initializer(const keras::initializers::RandomUniformOptions& options = {});
v1::Initializer random_normal_initializer(const keras::initializers::RandomNormalOptions& options = {});

}  // namespace tfcpp
