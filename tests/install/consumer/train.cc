// Trains a model, saves it in the file that it is given, and fails unless it has learnt.
#include <tfcpp/tfcpp.h>

namespace tf = tfcpp;

int main(int argc, char** argv) {
  const tf::Tensor x = tf::random::stateless_normal({256, 4}, {1, 2});
  const tf::Tensor y = tf::reduce_sum(x, {.axis = 1, .keepdims = true});
  const auto model = tf::keras::sequential({tf::keras::input({4}), tf::keras::layers::dense(1)});
  model->compile({.optimizer = tf::keras::optimizers::sgd({.learning_rate = 0.1}), .loss = "mse"});
  const double loss = model->fit(x, y, {.epochs = 10, .verbose = 0}).history.at("loss").back();
  if (argc == 2) model->save(argv[1]);
  return loss < 1e-6 ? 0 : 1;
}
