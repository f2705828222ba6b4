// Classifies pictures of clothes with one matrix, a gradient tape and a dataset.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

tf::Tensor as_rows(const tf::Tensor& images) { return tf::reshape(tf::cast(images, tf::float32) / 255, {-1, 784}); }

}  // namespace

int main() {
  keras::set_random_seed(1);
  const auto [x_train, y_train, x_test, y_test] = keras::datasets::fashion_mnist::read_folder(SAMPLE_FOLDER);
  const auto batches =
      tf::data::Dataset::from_tensor_slices(as_rows(x_train), tf::cast(y_train, tf::int32)).shuffle(5000).batch(100);

  const tf::Variable w(tf::zeros({784, 10}));
  const tf::Variable b(tf::zeros({10}));
  const auto optimizer = keras::optimizers::adam({.learning_rate = 0.005});
  for (const auto& [x, y] : batches.repeat(10)) {
    tf::GradientTape tape;
    const tf::Tensor loss = tf::reduce_mean(tf::nn::sparse_softmax_cross_entropy_with_logits(y, tf::matmul(x, w) + b));
    optimizer->apply(tape.gradient(loss, {w, b}), {w, b});
  }

  const auto accuracy = keras::metrics::sparse_categorical_accuracy();
  std::printf("accuracy %.3f\n", accuracy(y_test, tf::matmul(as_rows(x_test), w) + b).item<float>());
}
