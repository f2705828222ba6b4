#pragma once

#include <functional>
#include <string>

#include "tfcpp/keras/layer.h"

namespace tfcpp::keras {

/// A function of a `Tensor`, of `Tensors`, or of `Tensors` and a layer's `arguments`.
class LambdaFunction {
 public:
  template <class F>
    requires(!std::same_as<F, LambdaFunction>)
  LambdaFunction(F function)
      : function_([function](const Tensors& inputs, [[maybe_unused]] const Config& arguments) -> Tensors {
          if constexpr (std::invocable<const F&, const Tensors&, const Config&>) {
            return function(inputs, arguments);
          } else if constexpr (requires { function({inputs[0], inputs[0]}); }) {
            return function(inputs);
          } else {
            if (inputs.size() != 1) throw InvalidArgumentError("expected one input, got ", inputs.size());
            return function(inputs[0]);
          }
        }) {}

  Tensors operator()(const Tensors& inputs, const Config& arguments) const { return function_(inputs, arguments); }

 private:
  std::function<Tensors(const Tensors&, const Config&)> function_;
};

/// Gives a function to the `Lambda` layers in files that have this name, or whose Python function has it.
void register_lambda(const std::string& name, const LambdaFunction& function);

namespace layers {

struct LambdaOptions {
  Config arguments = Config::dict();
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// A function as a layer. A file holds only the layer's name: see `register_lambda`.
class Lambda : public Layer {
 public:
  explicit Lambda(LambdaFunction function, const LambdaOptions& options = {});

  Config get_config() const override;
  static Handle<Lambda> from_config(const Config& config);

 protected:
  Tensors call_list(const Tensors& inputs, const CallOptions& options) override;

 private:
  LambdaFunction function_;
  Config arguments_;
  Config python_ = Config::dict();  // What a file said of Python's function. It is only ever written back.
};
Handle<Lambda> lambda(const LambdaFunction& function, const LambdaOptions& options = {});

}  // namespace layers
}  // namespace tfcpp::keras
