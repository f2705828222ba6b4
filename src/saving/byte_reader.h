#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/checksum.h"
#include "tfcpp/core/error.h"

namespace tfcpp::saving {

/// Consumes stored bytes from the front. Running out of them is an error.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size())
      throw DataLossError("it is corrupt: ", count, " bytes are due where ", rest_.size(), " are left");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  /// A number of at most eight bytes.
  std::uint64_t little_endian(std::size_t size) {
    std::uint64_t value = 0;
    std::memcpy(&value, take(size).data(), size);
    return value;
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = little_endian(1);
      value |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return value;
    }
    throw DataLossError("it is corrupt: a number has more than 64 bits");
  }

 private:
  std::string_view rest_;
};

/// The checksum of a tensor of strings covers each length as a 32-bit number if it fits one.
inline absl::crc32c_t extend_with_length(absl::crc32c_t crc, std::uint64_t length) {
  return absl::ExtendCrc32c(crc, {reinterpret_cast<const char*>(&length), length > UINT32_MAX ? 8U : 4U});
}

inline void check_crc(absl::crc32c_t computed, std::uint32_t stored) {
  if (masked_crc(computed) != stored) throw DataLossError("it is corrupt: a checksum does not match");
}

}  // namespace tfcpp::saving
