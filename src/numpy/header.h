#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "tfcpp/core/shape.h"

namespace tfcpp::np {

/// What the dictionary at the start of a .npy file says about the array.
struct Header {
  TensorSpec spec{};
  /// The bytes of one element in the file.
  std::size_t item_size = 0;
  bool unicode = false;
  bool big_endian = false;
  bool fortran_order = false;
};

Header parse_header(std::string_view dictionary);
/// The dictionary for a little-endian, row-major array.
std::string format_header(const TensorSpec& spec, std::size_t item_size);

}  // namespace tfcpp::np
