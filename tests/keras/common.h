#pragma once

#include "support/expect.h"
#include "tfcpp/tfcpp.h"

namespace keras = tf::keras;
namespace layers = keras::layers;

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Invalid = tf::InvalidArgumentError;

/// Computes `x * 1` until it is trained, by plain descent on the squared error.
inline keras::Handle<keras::Sequential> line(double learning_rate = 0) {
  const auto model = keras::sequential(
      {keras::input({1}), layers::dense(1, {.use_bias = false, .kernel_initializer = "ones", .name = "slope"})});
  model->compile({.optimizer = keras::optimizers::sgd({.learning_rate = learning_rate}), .loss = "mse"});
  return model;
}

inline bool same_values(const std::vector<tf::Tensor>& a, const std::vector<tf::Tensor>& b) {
  return std::ranges::equal(a, b, [](const tf::Tensor& x, const tf::Tensor& y) { return bool{is_close(x, y)}; });
}
