// Trains a convolutional network on Fashion-MNIST, saves and reloads it, and draws some of its predictions.
#include <tfcpp/tfcpp.h>

#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "contact_sheet.h"

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;
namespace fashion_mnist = keras::datasets::fashion_mnist;

namespace {

constexpr const char* kWeightsFile = "fashion_mnist_convnet.weights.h5";
constexpr const char* kPictureFile = "fashion_mnist_predictions.png";

keras::Handle<keras::Model> compiled_convnet() {
  const auto model = keras::sequential({
      keras::input({28, 28, 1}),
      layers::rescaling(1.0 / 255),
      layers::conv2d(32, 3, {.activation = "relu"}),
      layers::max_pooling2d(),
      layers::conv2d(64, 3, {.activation = "relu"}),
      layers::max_pooling2d(),
      layers::flatten(),
      layers::dropout(0.5),
      layers::dense(10),
  });
  model->compile({
      .optimizer = keras::optimizers::adam({.learning_rate = 0.002}),
      .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true}),
      .metrics = {"accuracy"},
  });
  return model;
}

void draw_predictions(keras::Model& model, const tf::Tensor& images, const tf::Tensor& labels) {
  const std::vector<std::string> names{"T-SHIRT", "TROUSER", "PULLOVER", "DRESS", "COAT",
                                       "SANDAL",  "SHIRT",   "SNEAKER",  "BAG",   "ANKLE BOOT"};
  const tf::Tensor shown = images[tf::slice(0, 40)];
  const tf::Tensor predicted = tf::argmax(model.predict(shown, {.verbose = 0}), {.axis = -1});
  std::vector<Tile> tiles;
  tiles.reserve(predicted.size());
  for (std::int64_t i = 0; i < predicted.size(); ++i) {
    tiles.push_back({.image = shown[i],
                     .predicted = names.at(predicted.at<std::int64_t>({i})),
                     .actual = names.at(labels.at<std::uint8_t>({i}))});
  }
  tf::io::write_file(kPictureFile, tf::io::encode_png(contact_sheet(tiles, 8)));
}

void run(bool use_sample) {
  const std::string folder = use_sample ? SAMPLE_FOLDER : fashion_mnist::find_installed().value_or(SAMPLE_FOLDER);
  const auto [x_train, y_train, x_test, y_test] = fashion_mnist::read_folder(folder);
  std::printf("%ld training and %ld test images from %s\n\n", y_train.size(), y_test.size(), folder.c_str());

  keras::set_random_seed(1);
  const auto model = compiled_convnet();
  model->summary();
  std::puts("");
  model->fit(x_train, y_train, {.batch_size = 128, .epochs = 15});
  model->save_weights(kWeightsFile);

  const auto reloaded = compiled_convnet();
  reloaded->load_weights(kWeightsFile);
  draw_predictions(*reloaded, x_test, y_test);
  std::printf("\nwrote %s and %s\n", kWeightsFile, kPictureFile);
  const keras::Logs test = reloaded->evaluate(x_test, y_test, {.batch_size = 128, .verbose = 0});
  std::printf("test accuracy %.4f\n", test.at("accuracy"));
}

}  // namespace

int main(int argc, char** argv) try {
  std::set<std::string> flags(argv + 1, argv + argc);
  const bool use_sample = flags.erase("--sample") > 0;
  const bool use_bfloat16 = flags.erase("--bf16") > 0;
  if (!flags.empty()) {
    std::fputs(
        "usage: fashion_mnist [--sample] [--bf16]\n"
        "  --sample  Use the shipped sample even if the whole set is installed\n"
        "  --bf16    Round the factors of products to bfloat16, if the processor has it\n",
        stderr);
    return 2;
  }
  const tf::Scope precision = tf::use_precision(use_bfloat16 ? tf::bfloat16 : tf::float32);
  run(use_sample);
} catch (const std::exception& error) {
  std::fprintf(stderr, "fashion_mnist: %s\n", error.what());
  return 1;
}
