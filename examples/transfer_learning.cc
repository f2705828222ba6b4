// Reuses the features of a network that knows eight kinds of clothes, on a small folder of two other kinds.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

namespace {

void write_pictures(const std::string& folder, const tf::Tensor& images) {
  tf::io::gfile::makedirs(folder);
  for (int i = 0; i < images.shape()[0]; ++i)
    tf::io::write_file(folder + "/" + std::to_string(i) + ".png",
                       tf::io::encode_png(tf::reshape(images[i], {28, 28, 1})));
}

}  // namespace

int main() {
  keras::set_random_seed(1);
  const auto [x_train, y_train, x_test, y_test] = keras::datasets::fashion_mnist::read_folder(SAMPLE_FOLDER);

  // This stands in for a model that keras::load_model would give.
  const auto base = keras::sequential({
      keras::input({28, 28, 1}),
      layers::rescaling(1.0 / 255),
      layers::conv2d(16, 3, {.activation = "relu"}),
      layers::max_pooling2d(),
      layers::flatten(),
      layers::dense(64, {.activation = "relu"}),
  });
  const auto pretrained = keras::sequential({base, layers::dense(8, {.activation = "softmax"})});
  pretrained->compile({.optimizer = "adam", .loss = "sparse_categorical_crossentropy"});
  pretrained->fit(x_train[y_train < 8], y_train[y_train < 8], {.epochs = 2, .verbose = 0});

  write_pictures("pictures/bag", x_test[y_test == 8]);
  write_pictures("pictures/boot", x_test[y_test == 9]);
  const auto subset = [](const char* name) {
    return keras::utils::image_dataset_from_directory("pictures", {.label_mode = "binary",
                                                                   .color_mode = "grayscale",
                                                                   .image_size = {28, 28},
                                                                   .seed = 1,
                                                                   .validation_split = 0.3,
                                                                   .subset = name});
  };

  const auto model = keras::sequential({base, layers::dense(1, {.activation = "sigmoid"})});
  for (const bool is_fine_tuning : {false, true}) {
    base->set_trainable(is_fine_tuning);
    model->compile({
        .optimizer = keras::optimizers::adam({.learning_rate = is_fine_tuning ? 1e-4 : 1e-2}),
        .loss = "binary_crossentropy",
        .metrics = {"accuracy"},
    });
    model->fit(subset("training"), {.epochs = 10, .verbose = 0});
  }
  std::printf("accuracy %.3f\n", model->evaluate(subset("validation"), {.verbose = 0}).at("accuracy"));
}
