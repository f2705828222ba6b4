// Trains a classifier as TensorFlow 1 does, with placeholders and a session.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;

namespace {

tf::Tensor as_rows(const tf::Tensor& images) { return tf::reshape(tf::cast(images, tf::float32) / 255, {-1, 784}); }

}  // namespace

int main() {
  const auto [x_train, y_train, x_test, y_test] = keras::datasets::fashion_mnist::read_folder(SAMPLE_FOLDER);
  const tf::Tensor images = as_rows(x_train);
  const tf::Tensor labels = tf::cast(y_train, tf::int64);
  const tf::Tensor test_images = as_rows(x_test);
  const tf::Tensor test_labels = tf::cast(y_test, tf::int64);

  const tf::Graph graph;
  const auto build = [&] {
    const tf::Scope building = graph.as_default();
    tf::random::set_seed(1);
    const tf::Tensor x = tf::placeholder(tf::float32, {-1, 784}, {.name = "x"});
    const tf::Tensor y = tf::placeholder(tf::int64, {-1}, {.name = "y"});
    const tf::Tensor logits = tf::v1::layers::dense(tf::nn::relu(tf::v1::layers::dense(x, 128)), 10);
    tf::reduce_mean(tf::cast(tf::argmax(logits, {.axis = 1}) == y, tf::float32), {.name = "accuracy"});
    const tf::Operation train =
        tf::v1::AdamOptimizer().minimize(tf::v1::losses::sparse_softmax_cross_entropy(y, logits));
    return std::pair(tf::v1::global_variables_initializer(), train);
  };
  const auto [initialize, train] = build();

  const tf::Session session(graph);
  session.run(initialize);
  for (int step = 0; step < 500; ++step) {
    const int first = step % 50 * 100;
    const tf::Index batch = tf::slice(first, first + 100);
    session.run(train, {{"x:0", images[batch]}, {"y:0", labels[batch]}});
  }
  std::printf("accuracy %.3f\n", session.run("accuracy:0", {{"x:0", test_images}, {"y:0", test_labels}}).item<float>());
}
