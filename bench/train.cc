// train BATCH FOLDER: tfcpp's side of a training benchmark. It answers as training.py describes.
#include <iostream>

#include "bench/classifier.h"
#include "bench/seconds.h"
#include "tfcpp/numpy/files.h"

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

void serve(std::int64_t batch, const std::string& folder) {
  const auto data = tf::np::load_npz(folder + "/data.npz");
  const auto first = [&](const char* name, std::int64_t batches) {
    return data.at(name)[tf::slice(0, batches * batch)];
  };
  const keras::FitOptions quietly{.batch_size = batch, .verbose = 0};
  std::optional<keras::Handle<keras::Model>> model;
  const double start_seconds = tf::bench::seconds([&] {
    model.emplace(tf::bench::load_classifier(folder + "/model.keras"))->fit(first("x", 1), first("y", 1), quietly);
  });
  std::cout.precision(9);
  std::string request;
  for (int steps = 0; std::cin >> request >> steps; std::cout << '\n' << std::flush) {
    if (request == "start") {
      std::cout << start_seconds;
    } else if (request == "fit") {
      const tf::Tensor x = first("x", steps);
      const tf::Tensor y = first("y", steps);
      std::cout << tf::bench::seconds([&] { (*model)->fit(x, y, quietly); }) / steps;
    } else {
      const auto fresh = tf::bench::load_classifier(folder + "/without_dropout.keras");
      for (const float logit : fresh->predict(first("x", 1), {.batch_size = batch, .verbose = 0}).to_vector<float>())
        std::cout << logit << ' ';
      const auto fitted =
          fresh->fit(first("x", 1), first("y", 1), {.batch_size = batch, .epochs = steps, .verbose = 0});
      for (const double loss : fitted.history.at("loss")) std::cout << loss << ' ';
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: bench_train BATCH FOLDER");
  serve(std::stoll(argv[1]), argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
