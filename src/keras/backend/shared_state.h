#pragma once

#include "tfcpp/keras/call_options.h"

/// Where the state behind keras.backend meets the layers.
namespace tfcpp::keras {

/// What `backend::set_learning_phase` chose, if anything.
Training default_training();

/// The next layer of each class is named as the first was.
void reset_automatic_names();

}  // namespace tfcpp::keras
