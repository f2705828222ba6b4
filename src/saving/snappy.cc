#include "saving/snappy.h"

#include "saving/byte_reader.h"

namespace tfcpp::saving {
namespace {

/// The low two bits of each element's first byte.
enum Kind : std::uint8_t { kLiteral, kShortCopy, kCopy, kFarCopy };

/// A literal's length less one is in its tag, or from this value on, in the next one to four bytes.
constexpr std::uint64_t kFirstLongLiteral = 60;

void repeat(std::string& bytes, std::uint64_t distance, std::uint64_t count) {
  if (distance == 0 || distance > bytes.size())
    throw DataLossError("it is corrupt: compressed data refers outside itself");
  // One at a time, since a copy may overlap what it adds.
  while (count-- > 0) bytes += bytes[bytes.size() - distance];
}

}  // namespace

std::string expand_snappy(std::string_view compressed) {
  ByteReader reader(compressed);
  const std::uint64_t size = reader.varint();
  std::string bytes;
  while (!reader.rest().empty()) {
    const std::uint64_t tag = reader.little_endian(1);
    const std::uint64_t kind = tag & 3U;
    const std::uint64_t length = tag >> 2U;
    if (kind == kLiteral) {
      bytes +=
          reader.take(1 + (length < kFirstLongLiteral ? length : reader.little_endian(length - kFirstLongLiteral + 1)));
    } else if (kind == kShortCopy) {
      repeat(bytes, (tag >> 5U) << 8U | reader.little_endian(1), 4 + (length & 7U));
    } else {
      repeat(bytes, reader.little_endian(kind == kCopy ? 2 : 4), 1 + length);
    }
  }
  if (bytes.size() != size)
    throw DataLossError("it is corrupt: expected a block of ", size, " bytes, got ", bytes.size());
  return bytes;
}

}  // namespace tfcpp::saving
