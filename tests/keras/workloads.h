#pragma once

// The reference workloads of bench/models.py, in C++. Layers are made in the same order, so one seed gives both the
// same weights.
#include <cstdint>
#include <string_view>

#include "tfcpp/keras/keras.h"

namespace tfcpp::workloads {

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

inline keras::Handle<keras::Model> lstm() {
  namespace layers = keras::layers;
  return keras::sequential(
      {keras::input({100}, {.dtype = int32}), layers::embedding(10000, 64), layers::lstm(128), layers::dense(10)});
}

inline keras::Handle<keras::Model> transformer() {
  namespace layers = keras::layers;
  const auto tokens = keras::input({128}, {.dtype = int32});
  auto h = layers::embedding(10000, 128)(tokens);
  for (int block = 0; block < 2; ++block) {
    h = layers::layer_normalization()(h + layers::multi_head_attention(4, 32)(h, h));
    h = layers::layer_normalization()(h + layers::dense(128)(layers::dense(512, {.activation = "gelu"})(h)));
  }
  return keras::model(tokens, layers::dense(10)(layers::global_average_pooling1d()(h)));
}

inline keras::Handle<keras::Model> model_named(std::string_view name, double dropout_rate = 0.5) {
  if (name == "mlp") return mlp();
  if (name == "convnet") return convnet(dropout_rate);
  if (name == "small_resnet") return small_resnet(dropout_rate);
  if (name == "lstm") return lstm();
  if (name == "transformer") return transformer();
  throw NotFoundError("Expected one of the five workloads, got '", name, "'");
}

}  // namespace tfcpp::workloads
