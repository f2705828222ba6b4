#pragma once

#include <string>
#include <string_view>

namespace tfcpp::saving {

/// Expands Snappy's raw format, in which early versions of TensorFlow compressed a checkpoint's index.
std::string expand_snappy(std::string_view compressed);

}  // namespace tfcpp::saving
