// Loads a SavedModel once, and answers requests of any size with it from eight threads.
#include <tfcpp/tfcpp.h>

#include <atomic>
#include <cstdio>
#include <thread>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

int main() {
  const auto original =
      keras::sequential({keras::input({16}), layers::dense(64, {.activation = "relu"}), layers::dense(4)});
  original->export_saved_model("served");
  const tf::Tensor requests = tf::random::normal({32, 16});
  const tf::Tensor expected = original(requests);

  const tf::LoadedModel model = tf::load("served");
  std::atomic<int> right = 0;
  const auto serve = [&] {
    for (int i = 0; i < 1000; ++i) {
      const tf::Index rows = tf::slice(0, 1 + i % 32);
      const tf::Tensor answer = model(requests[rows]);
      if (tf::reduce_max(tf::abs(answer - expected[rows])).item<float>() < 1e-5) ++right;
    }
  };
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) thread = std::thread(serve);
  for (std::thread& thread : threads) thread.join();
  std::printf("%d right answers\n", right.load());
}
