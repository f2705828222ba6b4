// Trains one model in several processes: mpirun -n 2 example_distributed
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

int main() {
  tf::distribute::initialize();  // The one line that an ordinary program lacks.

  keras::set_random_seed(1);
  const auto [x_train, y_train, x_test, y_test] = keras::datasets::fashion_mnist::read_folder(SAMPLE_FOLDER);
  const auto model = keras::sequential({
      keras::input({28, 28}),
      layers::rescaling(1.0 / 255),
      layers::flatten(),
      layers::dense(128, {.activation = "relu"}),
      layers::dense(10),
  });
  model->compile({
      .optimizer = "adam",
      .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true}),
      .metrics = {"accuracy"},
  });
  const keras::History fitted = model->fit(x_train, y_train, {.epochs = 10, .validation_data = {x_test, y_test}});
  model->save("distributed.keras");

  if (tf::distribute::is_chief())
    std::printf("%d ranks, accuracy %.3f\n", tf::distribute::size(), fitted.history.at("val_accuracy").back());
}
