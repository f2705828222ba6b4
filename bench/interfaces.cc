// interfaces BATCH FOLDER: prints the seconds that one batch takes through each interface, in interfaces.py's order.
#include <algorithm>
#include <atomic>
#include <thread>

#include "bench/classifier.h"
#include "bench/seconds.h"
#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

template <class Work>
double median_seconds(const Work& work) {
  constexpr double kEnoughSeconds = 0.1;
  constexpr int kWarmingCalls = 4;  // Eager calls take a few to fill the pool of large buffers.
  for (int call = 0; call < kWarmingCalls; ++call) work();
  std::vector<double> times;
  double total = 0;
  while (total < kEnoughSeconds || times.size() < 3) total += times.emplace_back(tf::bench::seconds(work));
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// The time for each call of either thread. One thread's median would hide that the other is starved.
template <class Work>
double seconds_with_two_callers(const Work& work) {
  std::atomic<int> calls = 0;
  const auto repeat = [&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++calls) work();
  };
  const double total = tf::bench::seconds([&] {
    const std::array callers{std::jthread(repeat), std::jthread(repeat)};
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
  });
  return total / calls;
}

void time_inference(const std::string& file, const tf::Tensor& x) {
  const auto model = keras::load_model(file);
  const auto traced = tf::function([&](const tf::Tensor& batch) { return model(batch); });
  const tf::Signature loaded = tf::load(file).signature();
  const tf::Graph graph;
  graph.import_graph_def(loaded.freeze());
  const tf::Session session(graph);
  const tf::Tensor feed = graph.get_tensor_by_name(loaded.inputs().begin()->first + ":0");
  const tf::Tensor fetch = graph.get_tensor_by_name("output_0:0");

  std::cout << median_seconds([&] { loaded(x); }) << ' ';
  std::cout << median_seconds([&] { traced(x); }) << ' ';
  std::cout << median_seconds([&] { session.run(fetch, {{feed, x}}); }) << ' ';
  std::cout << median_seconds([&] { model->predict(x, {.batch_size = x.shape()[0], .verbose = 0}); }) << ' ';
  std::cout << median_seconds([&] { model(x); }) << ' ';
  std::cout << seconds_with_two_callers([&] { loaded(x); }) << ' ';
}

void time_training(const std::string& file, const tf::Tensor& all_x, const tf::Tensor& all_y, std::int64_t batch) {
  const auto model = tf::bench::load_classifier(file);
  const tf::Tensor x = all_x[tf::slice(0, batch)];
  const tf::Tensor y = all_y[tf::slice(0, batch)];
  const auto adam = keras::optimizers::adam();
  const auto loss_of = keras::losses::sparse_categorical_crossentropy({.from_logits = true});
  const std::vector<tf::Variable> weights = model->trainable_weights();
  const auto step = [&](const tf::Tensor& inputs, const tf::Tensor& labels) {
    tf::GradientTape tape;
    tf::Tensor loss = loss_of(labels, model(inputs, {.training = true}));
    adam->apply(tape.gradient(loss, weights), weights);
    return loss;
  };
  const auto traced = tf::function(step);

  const std::int64_t steps = all_y.shape()[0] / batch;
  std::cout << median_seconds([&] { model->fit(all_x, all_y, {.batch_size = batch, .verbose = 0}); }) / steps << ' ';
  std::cout << median_seconds([&] { model->train_on_batch(x, y); }) << ' ';
  std::cout << median_seconds([&] { traced(x, y); }) << ' ';
  std::cout << median_seconds([&] { step(x, y); }) << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: bench_interfaces BATCH FOLDER");
  const std::int64_t batch = std::stoll(argv[1]);
  const std::string folder = argv[2];
  const auto data = tf::np::load_npz(folder + "/data.npz");
  time_inference(folder + "/model.keras", data.at("x")[tf::slice(0, batch)]);
  time_training(folder + "/model.keras", data.at("x"), data.at("y"), batch);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
