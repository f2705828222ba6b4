#pragma once

#include "tfcpp/keras/losses.h"
#include "tfcpp/keras/saving.h"

namespace tfcpp::bench {

/// Opens a model, and compiles it as every side of a training benchmark does.
inline keras::Handle<keras::Model> load_classifier(const std::string& file) {
  const auto model = keras::load_model(file);
  model->compile({
      .optimizer = "adam",
      .loss = keras::losses::sparse_categorical_crossentropy({.from_logits = true}),
      .metrics = {"accuracy"},
  });
  return model;
}

}  // namespace tfcpp::bench
