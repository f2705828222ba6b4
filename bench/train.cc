// train MODEL BATCH FOLDER: tfcpp's side of a training benchmark. It answers as training.py describes.
#include <iostream>
#include <sstream>

#include "bench/models.h"
#include "bench/seconds.h"
#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

keras::Handle<keras::Model> prepare(const keras::Handle<keras::Model>& model, const std::string& folder) {
  model->load_weights(folder + "/start.weights.h5");
  model->compile({
      .optimizer = "adam",
      .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true}),
      .metrics = {"accuracy"},
  });
  return model;
}

void serve(const std::string& name, std::int64_t batch, const std::string& folder) {
  const auto data = tf::np::load_npz(folder + "/data.npz");
  const auto first_batches = [&](std::int64_t count) {
    return std::pair{data.at("x")[tf::slice(0, count * batch)], data.at("y")[tf::slice(0, count * batch)]};
  };
  const auto model = prepare(tf::bench::model_named(name), folder);
  std::cout.precision(9);
  std::string request;
  for (int steps = 0; std::cin >> request >> steps; std::cout << '\n' << std::flush) {
    if (request == "fit") {
      // A slice may be a copy, which would count as memory.
      const auto samples =
          steps * batch == data.at("y").size() ? std::pair{data.at("x"), data.at("y")} : first_batches(steps);
      std::cout << tf::bench::seconds([&] {
                     model->fit(samples.first, samples.second, {.batch_size = batch, .verbose = 0});
                   }) / steps;
      continue;
    }
    const auto [x, y] = first_batches(1);
    const auto fresh = prepare(tf::bench::model_named(name, 0), folder);
    for (const float logit : fresh->predict(x, {.batch_size = batch, .verbose = 0}).to_vector<float>())
      std::cout << logit << ' ';
    const auto fitted = fresh->fit(x, y, {.batch_size = batch, .epochs = steps, .verbose = 0});
    for (const double loss : fitted.history.at("loss")) std::cout << loss << ' ';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: bench_train MODEL BATCH FOLDER");
  serve(argv[1], std::stoll(argv[2]), argv[3]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
