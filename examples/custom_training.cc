// A layer of your own, trained by a loop of your own.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

namespace {

/// Computes x'Ax + b for each sample.
class Quadratic : public keras::Layer {
  void build(const tf::Shape& input_shape) override {
    form_ = add_weight({input_shape[-1], input_shape[-1]}, {.name = "form"});
    bias_ = add_weight({1}, {.initializer = "zeros", .name = "bias"});
  }

  tf::Tensor call(const tf::Tensor& x, const keras::CallOptions& /*options*/) override {
    return tf::reduce_sum(tf::matmul(x, form_.value()) * x, {.axis = 1, .keepdims = true}) + bias_.value();
  }

  std::optional<tf::Variable> form_;
  std::optional<tf::Variable> bias_;
};

}  // namespace

int main() {
  keras::set_random_seed(1);
  const tf::Tensor points = tf::random::normal({2048, 2});
  const tf::Tensor is_inside =
      tf::cast(tf::reduce_sum(points * points, {.axis = 1, .keepdims = true}) < 1.4, tf::float32);

  const auto model = keras::sequential({keras::input({2}), keras::make<Quadratic>(), layers::activation("sigmoid")});
  const auto optimizer = keras::optimizers::adam({.learning_rate = 0.05});
  const auto loss_of = keras::losses::binary_crossentropy();
  const auto accuracy = keras::metrics::binary_accuracy();

  const auto train_step = tf::function([&](const tf::Tensor& x, const tf::Tensor& y) {
    tf::GradientTape tape;
    const tf::Tensor predicted = model(x, {.training = true});
    optimizer->apply(tape.gradient(loss_of(y, predicted), model->trainable_weights()), model->trainable_weights());
    accuracy->update_state(y, predicted);
  });
  for (int epoch = 0; epoch < 10; ++epoch) {
    accuracy->reset_state();
    for (const auto& [x, y] : tf::data::Dataset::from_tensor_slices(points, is_inside).batch(64)) train_step(x, y);
  }
  std::printf("accuracy %.3f\n", accuracy->result().item<float>());
}
