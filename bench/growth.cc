// growth CASE fit|predict FACTOR: runs a model of which one size is multiplied by FACTOR. It prints the seconds of the
// first batch and of a warm one, and the bytes by which the process's peak memory grew.
#include <algorithm>
#include <fstream>
#include <map>

#include "bench/seconds.h"
#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

namespace {

struct Case {
  keras::Handle<keras::Model> (*model)(const tf::Shape& sample, int blocks);
  tf::Shape batch;
  int blocks;
};

keras::Handle<keras::Model> resnet(const tf::Shape& sample, int blocks) {
  const auto conv = [] { return layers::conv2d(32, 3, {.padding = "same", .activation = "relu"}); };
  const auto images = keras::input(sample);
  auto h = conv()(images);
  for (int block = 0; block < blocks; ++block) h = layers::batch_normalization()(h + conv()(conv()(h)));
  return keras::model(images, layers::dense(10)(layers::global_average_pooling2d()(h)));
}

keras::Handle<keras::Model> lstm(const tf::Shape& sample, int /*blocks*/) {
  return keras::sequential({keras::input(sample), layers::lstm(128), layers::dense(10)});
}

keras::Handle<keras::Model> transformer(const tf::Shape& sample, int blocks) {
  const auto steps = keras::input(sample);
  auto h = steps;
  for (int block = 0; block < blocks; ++block) {
    h = layers::layer_normalization()(h + layers::multi_head_attention(4, 32)(h, h));
    h = layers::layer_normalization()(h + layers::dense(128)(layers::dense(512, {.activation = "gelu"})(h)));
  }
  return keras::model(steps, layers::dense(10)(layers::global_average_pooling1d()(h)));
}

Case case_named(const std::string& name, int factor) {
  const std::int64_t times = factor;
  const std::map<std::string, Case> cases{
      {"resnet_batch", {resnet, {32 * times, 32, 32, 3}, 2}},
      {"resnet_depth", {resnet, {32, 32, 32, 3}, 2 * factor}},
      {"lstm_batch", {lstm, {32 * times, 100, 64}, 1}},
      {"lstm_length", {lstm, {32, 100 * times, 64}, 1}},
      {"transformer_batch", {transformer, {8 * times, 128, 128}, 2}},
      {"transformer_depth", {transformer, {8, 128, 128}, 2 * factor}},
      {"transformer_length", {transformer, {8, 128 * times, 128}, 2}},
  };
  return cases.at(name);
}

/// Not `getrusage`, whose figure starts at that of the parent process.
double peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: bench_growth CASE fit|predict FACTOR");
  const auto [make_model, batch, blocks] = case_named(argv[1], std::stoi(argv[3]));
  const double before = peak_bytes();
  const tf::Tensor x = tf::random::uniform(batch);
  const tf::Tensor y = tf::range(batch[0]) % 10;
  const auto model = make_model(batch[tf::slice(1, tf::none)], blocks);
  model->compile({.optimizer = "adam", .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true})});
  const auto step = [&, trains = argv[2] == std::string("fit")] {
    if (trains)
      model->train_on_batch(x, y);
    else
      model->predict_on_batch(x);
  };
  const double first = tf::bench::seconds(step);
  std::array<double, 5> times{};
  std::ranges::generate(times, [&] { return tf::bench::seconds(step); });
  std::ranges::sort(times);
  std::cout << first << ' ' << times[times.size() / 2] << ' ' << peak_bytes() - before << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
