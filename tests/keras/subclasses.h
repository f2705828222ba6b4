#pragma once

// A user's layer and model. tests/parity/test_keras_models.py has their twins.
#include "tfcpp/keras/keras.h"

namespace tfcpp::testing {

class ScaledBlock : public keras::Layer {
 protected:
  void build(const Shape& input_shape) override {
    shift_ = add_weight({input_shape[-1]}, {.initializer = "random_normal", .trainable = false, .name = "shift"});
    scale_ = add_weight({input_shape[-1]}, {.initializer = "ones", .name = "scale"});
  }
  Tensor call(const Tensor& inputs, const keras::CallOptions& /*options*/) override {
    return inner_(inputs * *scale_ + *shift_);
  }

 private:
  keras::Handle<keras::Layer> inner_ = register_layer("inner", keras::layers::dense(3, {.activation = "tanh"}));
  std::optional<Variable> shift_;
  std::optional<Variable> scale_;
};

/// Its attributes sort before and after "layers", which decides where a file keeps them.
class Classifier : public keras::Model {
 protected:
  Tensor call(const Tensor& inputs, const keras::CallOptions& options) override {
    return scores_(block_(hidden_(inputs, options), options), options);
  }

 private:
  keras::Handle<keras::Layer> hidden_ = register_layer("hidden", keras::layers::dense(5, {.activation = "relu"}));
  keras::Handle<keras::Layer> block_ = register_layer("block", keras::make<ScaledBlock>());
  keras::Handle<keras::Layer> scores_ = register_layer("scores", keras::layers::dense(10));
};

}  // namespace tfcpp::testing
