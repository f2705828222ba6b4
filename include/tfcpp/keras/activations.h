#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <utility>

#include "tfcpp/core/tensor.h"
#include "tfcpp/keras/config.h"

namespace tfcpp::keras {

namespace activations {

Tensor linear(const Tensor& x);
Tensor relu(const Tensor& x);
Tensor relu6(const Tensor& x);
Tensor tanh(const Tensor& x);
Tensor softplus(const Tensor& x);
Tensor softsign(const Tensor& x);
Tensor silu(const Tensor& x);
Tensor exponential(const Tensor& x);
Tensor log_softmax(const Tensor& x);
// A cross-entropy that is given the result of one of these two works from `x`, and so loses no precision.
Tensor sigmoid(const Tensor& x);
Tensor softmax(const Tensor& x);

}  // namespace activations

/// An option that takes the name of one of `activations`, or any function of a tensor.
class ActivationFunction {
 public:
  ActivationFunction(const char* name) : ActivationFunction(std::string(name)) {}
  ActivationFunction(const std::string& name);
  ActivationFunction(Tensor (*function)(const Tensor&));
  template <std::invocable<const Tensor&> F>
    requires(std::is_class_v<F> && !std::same_as<F, ActivationFunction>)
  ActivationFunction(F function) : function_(std::move(function)) {}

  Tensor operator()(const Tensor& x) const { return function_(x); }

  /// Throws for a function that has no name.
  Config get_config() const;
  static ActivationFunction from_config(const Config& config);

 private:
  std::function<Tensor(const Tensor&)> function_;
  Config config_;
};

}  // namespace tfcpp::keras
