#pragma once

#include <span>
#include <string>
#include <vector>

#include "tfcpp/core/tensor.h"

namespace tfcpp {

/// The elements at the flat `positions`, as NumPy prints them together: numbers share a notation and a width.
std::vector<std::string> format_elements(const Tensor& tensor, std::span<const std::int64_t> positions);

}  // namespace tfcpp
