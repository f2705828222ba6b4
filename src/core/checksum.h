#pragma once

#include <absl/crc/crc32c.h>

#include <bit>
#include <cstdint>
#include <string_view>

namespace tfcpp {

/// `absl::ComputeCrc32c`, by the processor's instruction, which Abseil uses only if it was built for that.
absl::crc32c_t compute_crc(std::string_view bytes);

/// TensorFlow's files store a checksum rotated and offset, so that one can cover another.
inline std::uint32_t masked_crc(absl::crc32c_t crc) {
  constexpr std::uint32_t kOffset = 0xA282EAD8;
  return std::rotr(static_cast<std::uint32_t>(crc), 15) + kOffset;
}

}  // namespace tfcpp
