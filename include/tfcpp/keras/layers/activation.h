#pragma once

#include "tfcpp/keras/activations.h"
#include "tfcpp/keras/layer.h"

namespace tfcpp::keras::layers {

class Activation : public Layer {
 public:
  explicit Activation(const ActivationFunction& function, const LayerOptions& options = {});

 protected:
  Activation(const LayerSetup& setup, ActivationFunction function);
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  ActivationFunction function_;
};
Handle<Activation> activation(const ActivationFunction& function, const LayerOptions& options = {});

struct ELUOptions {
  double alpha = 1;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
struct ELU : Activation {
  explicit ELU(const ELUOptions& options = {});
};
Handle<ELU> elu(const ELUOptions& options = {});

struct LeakyReLUOptions {
  double negative_slope = 0.3;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
struct LeakyReLU : Activation {
  explicit LeakyReLU(const LeakyReLUOptions& options = {});
};
Handle<LeakyReLU> leaky_relu(const LeakyReLUOptions& options = {});

struct ReLUOptions {
  std::optional<double> max_value{};
  double negative_slope = 0;
  double threshold = 0;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
struct ReLU : Activation {
  explicit ReLU(const ReLUOptions& options = {});
};
Handle<ReLU> relu(const ReLUOptions& options = {});

struct PReLUOptions {
  Identifier<Initializer> alpha_initializer = "zeros";
  OptionalRegularizer alpha_regularizer{};
  OptionalConstraint alpha_constraint{};
  /// The axes along which there is one slope. The batch is axis 0.
  Axes shared_axes{};
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// A leaky ReLU that learns its slopes.
class PReLU : public Layer {
 public:
  explicit PReLU(const PReLUOptions& options = {});

 protected:
  void build(const Shape& input_shape) override;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  WeightOptions alpha_options_;
  Axes shared_axes_;
  std::optional<Variable> alpha_;
};
Handle<PReLU> prelu(const PReLUOptions& options = {});

struct SoftmaxOptions {
  Axes axis = -1;
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Gives 0 where its mask, which broadcasts to the inputs, is false.
class Softmax : public Layer {
 public:
  explicit Softmax(const SoftmaxOptions& options = {});

 protected:
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  Tensor normalize(const Tensor& logits) const;

  Axes axis_;
};
Handle<Softmax> softmax(const SoftmaxOptions& options = {});

}  // namespace tfcpp::keras::layers
