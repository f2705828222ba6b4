#pragma once

#include <absl/crc/crc32c.h>

#include <bit>
#include <cstdint>

namespace tfcpp {

/// TensorFlow's files store a checksum rotated and offset, so that one can cover another.
inline std::uint32_t masked_crc(absl::crc32c_t crc) {
  constexpr std::uint32_t kOffset = 0xA282EAD8;
  return std::rotr(static_cast<std::uint32_t>(crc), 15) + kOffset;
}

}  // namespace tfcpp
