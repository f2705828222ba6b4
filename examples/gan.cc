// A generative adversarial network, which learns to draw points around (4, -2).
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

namespace {

keras::Handle<keras::Model> network(int inputs, int outputs) {
  return keras::sequential({keras::input({inputs}), layers::dense(32, {.activation = "leaky_relu"}),
                            layers::dense(32, {.activation = "leaky_relu"}), layers::dense(outputs)});
}

}  // namespace

int main() {
  keras::set_random_seed(1);
  const auto generator = network(8, 2);
  const auto critic = network(2, 1);
  const auto generator_optimizer = keras::optimizers::adam({.learning_rate = 5e-4, .beta_1 = 0.5});
  const auto critic_optimizer = keras::optimizers::adam({.learning_rate = 2e-3, .beta_1 = 0.5});
  const auto cross_entropy = keras::losses::binary_crossentropy({.from_logits = true});

  const auto train_step = tf::function([&](const tf::Tensor& real) {
    tf::GradientTape tape({.persistent = true});
    const tf::Tensor on_real = critic(real);
    const tf::Tensor on_fake = critic(generator(tf::random::normal({256, 8})));
    const tf::Tensor yes = tf::ones_like(on_real);
    const tf::Tensor generator_loss = cross_entropy(yes, on_fake);
    const tf::Tensor critic_loss = cross_entropy(yes, on_real) + cross_entropy(1 - yes, on_fake);
    generator_optimizer->apply(tape.gradient(generator_loss, generator->trainable_weights()),
                               generator->trainable_weights());
    critic_optimizer->apply(tape.gradient(critic_loss, critic->trainable_weights()), critic->trainable_weights());
  });
  for (int step = 0; step < 5000; ++step) train_step(tf::random::normal({256, 2}) + tf::constant({4., -2.}));

  const tf::Tensor mean = tf::reduce_mean(generator(tf::random::normal({10'000, 8})), {.axis = 0});
  std::printf("mean %.0f %.0f\n", mean.at<float>({0}), mean.at<float>({1}));
}
