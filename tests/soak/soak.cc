// Repeats what a long-running host does, and fails if the process keeps growing.
#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <thread>

#include "tfcpp/raw_ops.h"
#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

namespace {

double resident_megabytes() {
  malloc_trim(0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// Calls `step` with each number below `count`. The first fifth fills the caches.
bool stays_flat(const char* what, int count, int threads, const std::function<void(int)>& step) {
  constexpr double kSlackMegabytes = 4;
  const auto run = [&](int begin, int end) {
    std::vector<std::jthread> workers(threads);
    for (int thread = 0; thread < threads; ++thread) {
      workers[thread] = std::jthread([&, thread] {
        for (int i = begin + thread; i < end; i += threads) step(i);
      });
    }
  };
  run(0, count / 5);
  const double warm = resident_megabytes();
  run(count / 5, count);
  const double last = resident_megabytes();
  std::printf("%-52s %6.1f MB when warm, %6.1f MB at the end\n", what, warm, last);
  return last - warm < kSlackMegabytes;
}

keras::Handle<keras::Model> small_model(int width) {
  return keras::sequential({keras::input({-1, 4}), layers::conv1d(width, 3, {.padding = "same", .activation = "relu"}),
                            layers::global_max_pooling1d(), layers::dense(1)});
}

}  // namespace

int main() {
  const std::string file =
      std::filesystem::temp_directory_path() / ("tfcpp-soak-" + std::to_string(getpid()) + ".keras");
  small_model(8)->save(file);
  const tf::LoadedModel loaded = tf::load(file);
  const tf::Scope removing([&] { std::filesystem::remove(file); });

  bool flat = stays_flat("1,000,000 eager ops, a fifth in libtensorflow", 200'000, 1, [](int i) {
    const tf::Tensor x = tf::ones({1 + i % 97});
    tf::raw_ops::Lgamma(tf::reduce_sum(tf::exp(x + i % 7)));
  });
  flat &= stays_flat("100,000 calls of 2,000 shapes, on 8 threads", 100'000, 8,
                     [&](int i) { loaded(tf::ones({1 + i % 20, 1 + i / 20 % 100, 4})); });
  flat &= stays_flat("5,000 functions, variables and models", 5'000, 1, [&](int i) {
    const tf::Variable weights(tf::ones({1 + i}), {.name = "weights" + std::to_string(i)});
    tf::function([&](const tf::Tensor& x) { return tf::raw_ops::Lgamma(x * weights + i); })(tf::constant(2.F));
    const auto model = i % 10 == 0 ? keras::load_model(file) : small_model(1 + i % 50);
    model->compile({.optimizer = "adam", .loss = "mse"});
    model->train_on_batch(tf::ones({2, 5, 4}), tf::ones({2, 1}));
  });
  return flat ? 0 : 1;
}
