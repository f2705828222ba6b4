// A functional model with residual connections, on pictures of clothes.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

namespace {

keras::KerasTensor convolve(const keras::KerasTensor& x, int filters, const char* padding) {
  return layers::conv2d(filters, 3, {.padding = padding, .activation = "relu"})(x);
}

}  // namespace

int main() {
  keras::set_random_seed(1);
  const auto [x_train, y_train, x_test, y_test] = keras::datasets::fashion_mnist::read_folder(SAMPLE_FOLDER);

  const keras::KerasTensor image = keras::input({28, 28, 1});
  keras::KerasTensor h = layers::rescaling(1.0 / 255)(image);
  h = layers::max_pooling2d(3)(convolve(convolve(h, 32, "valid"), 64, "valid"));
  for (int block = 0; block < 2; ++block) h = h + convolve(convolve(h, 64, "same"), 64, "same");
  h = layers::global_average_pooling2d()(convolve(h, 64, "valid"));
  h = layers::dropout(0.5)(layers::dense(256, {.activation = "relu"})(h));
  const auto model = keras::model(image, layers::dense(10)(h));

  model->compile({
      .optimizer = "adam",
      .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true}),
      .metrics = {"accuracy"},
  });
  model->fit(x_train, y_train, {.epochs = 4});
  std::printf("accuracy %.3f\n", model->evaluate(x_test, y_test, {.verbose = 0}).at("accuracy"));
}
