#pragma once

#include <string>
#include <vector>

namespace tfcpp {

/// The types of TensorFlow's own ops, sorted. It does not open libtensorflow.
std::vector<std::string> op_types();

}  // namespace tfcpp
