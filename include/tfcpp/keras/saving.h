#pragma once

#include <string>

#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

/// Reads a `.keras` file. Nothing in it is executed: a class of your own needs `register_class` first.
Handle<Model> load_model(const std::string& filepath);

}  // namespace tfcpp::keras
