// Gives each test picture the label of the training picture that is closest to it.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

tf::Tensor as_rows(const tf::Tensor& images) { return tf::reshape(tf::cast(images, tf::float32) / 255, {-1, 784}); }

}  // namespace

int main() {
  const auto [x_train, y_train, x_test, y_test] = keras::datasets::fashion_mnist::read_folder(SAMPLE_FOLDER);
  const tf::Tensor known = as_rows(x_train);

  // The squared distances, less a test picture's own square, which is the same along its row.
  const tf::Tensor distances =
      tf::reduce_sum(known * known, {.axis = 1}) - 2 * tf::matmul(as_rows(x_test), known, {.transpose_b = true});
  const tf::Tensor guesses = tf::gather(y_train, tf::argmin(distances, {.axis = 1}));

  std::printf("accuracy %.3f\n", tf::reduce_mean(tf::cast(guesses == y_test, tf::float32)).item<float>());
}
