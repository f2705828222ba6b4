#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "tfcpp/keras/config.h"
#include "tfcpp/keras/handle.h"

namespace tfcpp::keras {

class Layer;

/// An option that takes the name of an activation, a layer such as `LeakyReLU`, or any function of a tensor.
class ActivationFunction {
 public:
  ActivationFunction(const char* name) : ActivationFunction(std::string(name)) {}
  ActivationFunction(const std::string& name);
  ActivationFunction(Tensor (*function)(const Tensor&));
  template <std::derived_from<Layer> T>
  ActivationFunction(const Handle<T>& layer) : layer_(layer) {}
  template <class F>
    requires(std::is_class_v<F> && !std::same_as<F, ActivationFunction> && std::invocable<F, const Tensor&>)
  ActivationFunction(F function) : function_(std::move(function)) {}

  Tensor operator()(const Tensor& x) const;
  /// Set if it is a layer, whose weights then belong to the layer that uses it.
  const std::optional<Handle<Layer>>& layer() const { return layer_; }

  /// Throws for a function that has no name.
  Config get_config() const;
  static ActivationFunction from_config(const Config& config);

 private:
  std::function<Tensor(const Tensor&)> function_;
  std::optional<Handle<Layer>> layer_;
  Config config_;
};

/// Lets options and files name a function of your own. `name` is Python's: "package>function" if it is registered
/// there, or else the function's.
void register_activation(const std::string& name, std::function<Tensor(const Tensor&)> function);

/// Options come in an overload, so that each function's name is an `ActivationFunction`.
namespace activations {

ActivationFunction get(const std::string& name);

Tensor exponential(const Tensor& x);
Tensor hard_sigmoid(const Tensor& x);
Tensor hard_silu(const Tensor& x);
Tensor hard_swish(const Tensor& x);
Tensor hard_tanh(const Tensor& x);
Tensor linear(const Tensor& x);
Tensor log_sigmoid(const Tensor& x);
Tensor mish(const Tensor& x);
Tensor relu6(const Tensor& x);
Tensor selu(const Tensor& x);
Tensor silu(const Tensor& x);
Tensor softplus(const Tensor& x);
Tensor softsign(const Tensor& x);
Tensor sparse_plus(const Tensor& x);
Tensor sparse_sigmoid(const Tensor& x);
Tensor swish(const Tensor& x);
Tensor tanh(const Tensor& x);
Tensor tanh_shrink(const Tensor& x);
/// `x` where it is above `threshold`.
Tensor threshold(const Tensor& x, double threshold, double default_value);

struct ReluOptions {
  double negative_slope = 0;
  std::optional<double> max_value{};
  double threshold = 0;
};
Tensor relu(const Tensor& x);
Tensor relu(const Tensor& x, const ReluOptions& options);

struct LeakyReluOptions {
  double negative_slope = 0.2;
};
Tensor leaky_relu(const Tensor& x);
Tensor leaky_relu(const Tensor& x, const LeakyReluOptions& options);

struct AlphaOptions {
  double alpha = 1;
};
Tensor elu(const Tensor& x);
Tensor elu(const Tensor& x, const AlphaOptions& options);
Tensor celu(const Tensor& x);
Tensor celu(const Tensor& x, const AlphaOptions& options);

struct GeluOptions {
  bool approximate = false;
};
Tensor gelu(const Tensor& x);
Tensor gelu(const Tensor& x, const GeluOptions& options);

struct ShrinkOptions {
  double threshold = 0.5;
};
Tensor hard_shrink(const Tensor& x);
Tensor hard_shrink(const Tensor& x, const ShrinkOptions& options);
Tensor soft_shrink(const Tensor& x);
Tensor soft_shrink(const Tensor& x, const ShrinkOptions& options);

struct SquareplusOptions {
  double b = 4;
};
Tensor squareplus(const Tensor& x);
Tensor squareplus(const Tensor& x, const SquareplusOptions& options);

struct LastAxisOptions {
  int axis = -1;
};
/// The first half of the axis, times the sigmoid of the second.
Tensor glu(const Tensor& x);
Tensor glu(const Tensor& x, const LastAxisOptions& options);
Tensor log_softmax(const Tensor& x);
Tensor log_softmax(const Tensor& x, const LastAxisOptions& options);
/// Keras's arithmetic, whose results need not sum to 1.
Tensor sparsemax(const Tensor& x);
Tensor sparsemax(const Tensor& x, const LastAxisOptions& options);
// A cross-entropy that is given the result of one of these works from `x`, and so loses no precision.
Tensor sigmoid(const Tensor& x);
Tensor softmax(const Tensor& x);
Tensor softmax(const Tensor& x, const LastAxisOptions& options);

}  // namespace activations
}  // namespace tfcpp::keras
