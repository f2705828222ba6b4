#pragma once

#include <string>

#include "tfcpp/core/tensor.h"

namespace tfcpp::cli {

/// An image file's bytes as a value for an input: upright, with the input's layout, channels, size and dtype, and
/// values from 0 to 255. A string input gets the bytes themselves.
Tensor image_input(const std::string& file, const TensorSpec& input);

}  // namespace tfcpp::cli
