#pragma once

#include <cstdint>
#include <string_view>

#include "core/checksum.h"

namespace tfcpp {

/// Gives `append` the pieces of one record in the TFRecord format: its length and then its bytes, each followed by a
/// checksum.
template <class Append>
void frame_record(std::string_view bytes, const Append& append) {
  const std::uint64_t length = bytes.size();
  for (const std::string_view part : {std::string_view(reinterpret_cast<const char*>(&length), sizeof length), bytes}) {
    const std::uint32_t crc = masked_crc(compute_crc(part));
    append(part);
    append(std::string_view(reinterpret_cast<const char*>(&crc), sizeof crc));
  }
}

}  // namespace tfcpp
