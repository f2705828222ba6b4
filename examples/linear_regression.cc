// Fits a line to noisy points in two ways: by least squares, and with one dense layer.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

int main() {
  keras::set_random_seed(1);
  const tf::Tensor x = tf::random::normal({1000, 1});
  const tf::Tensor y = 3 * x + 2 + tf::random::normal({1000, 1}, {.stddev = 0.1});

  const tf::Tensor exact = tf::linalg::lstsq(tf::concat({x, tf::ones_like(x)}, 1), y);
  std::printf("least squares: y = %.1f x + %.1f\n", exact.at<float>({0, 0}), exact.at<float>({1, 0}));

  const auto model = keras::sequential({keras::input({1}), layers::dense(1)});
  model->compile({.optimizer = "sgd", .loss = "mse"});
  model->fit(x, y, {.epochs = 20, .verbose = 0});
  const std::vector<tf::Tensor> weights = model->get_weights();
  std::printf("fit: y = %.1f x + %.1f\n", weights[0].item<float>(), weights[1].item<float>());
}
