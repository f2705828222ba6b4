#pragma once

// The reference workloads of models.py, in C++. Layers are made in the same order, so one seed gives both the same
// weights.
#include <cstdint>
#include <string_view>

#include "tfcpp/keras/keras.h"

namespace tfcpp::bench {

inline keras::Handle<keras::Model> mlp() {
  namespace layers = keras::layers;
  return keras::sequential({
      keras::input({784}),
      layers::dense(256, {.activation = "relu"}),
      layers::dense(128, {.activation = "relu"}),
      layers::dense(10),
  });
}

inline keras::Handle<keras::Model> convnet(double dropout_rate = 0.5) {
  namespace layers = keras::layers;
  return keras::sequential({
      keras::input({28, 28, 1}),
      layers::conv2d(32, 3, {.activation = "relu"}),
      layers::max_pooling2d(),
      layers::conv2d(64, 3, {.activation = "relu"}),
      layers::max_pooling2d(),
      layers::flatten(),
      layers::dropout(dropout_rate),
      layers::dense(10),
  });
}

inline keras::Handle<keras::Model> small_resnet(double dropout_rate = 0.5) {
  namespace layers = keras::layers;
  const auto conv = [](std::int64_t width, Padding padding = Padding::valid) {
    return layers::conv2d(width, 3, {.padding = padding, .activation = "relu"});
  };
  const auto image = keras::input({32, 32, 3});
  auto h = layers::max_pooling2d(3)(conv(64)(conv(32)(image)));
  for (int block = 0; block < 2; ++block) h = layers::add()({h, conv(64, "same")(conv(64, "same")(h))});
  h = layers::global_average_pooling2d()(conv(64)(h));
  h = layers::dropout(dropout_rate)(layers::dense(256, {.activation = "relu"})(h));
  return keras::model(image, layers::dense(10)(h));
}

inline keras::Handle<keras::Model> model_named(std::string_view name, double dropout_rate = 0.5) {
  if (name == "mlp") return mlp();
  if (name == "convnet") return convnet(dropout_rate);
  if (name == "small_resnet") return small_resnet(dropout_rate);
  throw NotFoundError("Expected a model named mlp, convnet or small_resnet, got '", name, "'");
}

}  // namespace tfcpp::bench
