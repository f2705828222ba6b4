#pragma once

#include <string>

#include "tfcpp/v1/variable_scope.h"

namespace tfcpp::v1 {

/// Opens the variable scope of a layer. Without a `name` it is `kind`, with a number if that is taken and not reused.
Scope layer_scope(const std::string& name, const std::string& kind, Reuse reuse);

/// The size of an axis that decides a variable's shape. `layer` starts the error if it is unknown.
std::int64_t known_size(const Shape& shape, int axis, const std::string& layer);

}  // namespace tfcpp::v1
