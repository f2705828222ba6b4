// A GRU forecasts a noisy series six steps ahead, and is compared with repeating the last value.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

int main() {
  keras::set_random_seed(1);
  constexpr int kHistory = 48;
  constexpr int kAhead = 6;
  const tf::Tensor time = tf::range(4000.)(tf::all, tf::newaxis);
  const tf::Tensor series =
      tf::sin(time / 4) + 0.5 * tf::sin(time / 11) + tf::random::normal({4000, 1}, {.stddev = 0.1});
  const auto windows = [](const tf::Tensor& part) {
    return keras::utils::timeseries_dataset_from_array(part, part[tf::slice(kHistory + kAhead - 1, tf::none)], kHistory,
                                                       {.batch_size = 32, .shuffle = true});
  };
  const tf::Tensor past = series[tf::slice(0, 3000)];
  const tf::Tensor future = series[tf::slice(3000, tf::none)];

  const auto model = keras::sequential({keras::input({kHistory, 1}), layers::gru(32), layers::dense(1)});
  model->compile({.optimizer = keras::optimizers::adam({.learning_rate = 0.005}), .loss = "mae"});
  model->fit(windows(past), {.epochs = 10, .verbose = 0});

  const tf::Tensor naive =
      tf::reduce_mean(tf::abs(future[tf::slice(kAhead, tf::none)] - future[tf::slice(0, -kAhead)]));
  std::printf("error %.2f, against %.2f for the last value\n",
              model->evaluate(windows(future), {.verbose = 0}).at("loss"), naive.item<float>());
}
