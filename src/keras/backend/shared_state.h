#pragma once

#include "tfcpp/keras/call_options.h"

/// Where the state behind keras.backend meets the layers.
namespace tfcpp::keras {

/// What `backend::set_learning_phase` chose, if anything.
Training default_training();

}  // namespace tfcpp::keras
