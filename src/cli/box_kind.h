#pragma once

#include <cstdint>
#include <string>

namespace tfcpp::cli {

/// The families of ops that a drawing tells apart.
enum class BoxKind : std::uint8_t { endpoint, product, elementwise, reduction, movement, state, other };

BoxKind kind_of_op(const std::string& type);

}  // namespace tfcpp::cli
