#include "saving/table.h"

#include <snappy.h>

#include "saving/byte_reader.h"

namespace tfcpp::saving {
namespace {

constexpr char kSnappy = 1;  // Used by early versions of TensorFlow.

/// The block whose offset and size come next in `handle`. A compression code and a checksum follow each block.
std::string block_at(std::string_view file, ByteReader& handle) {
  ByteReader reader(file);
  reader.take(handle.varint());
  const std::string_view block = reader.take(handle.varint());
  const std::string_view compression = reader.take(1);
  check_crc(absl::ExtendCrc32c(compute_crc(block), compression), reader.little_endian(4));
  if (compression[0] == kUncompressed) return std::string(block);
  if (compression[0] != kSnappy) throw UnimplementedError("it has the unknown compression code ", int{compression[0]});
  std::string expanded;
  // Checked first, so that a false length allocates nothing.
  if (!snappy::IsValidCompressedBuffer(block.data(), block.size()) ||
      !snappy::Uncompress(block.data(), block.size(), &expanded))
    throw DataLossError("it is corrupt: a compressed block cannot be expanded");
  return expanded;
}

/// A block is its entries, then 32-bit offsets for seeking, then their number.
ByteReader entries_of(std::string_view block) {
  constexpr std::size_t kWord = sizeof(std::uint32_t);
  ByteReader tail(block);
  tail.take(block.size() - kWord);
  const std::size_t offsets = tail.little_endian(4);
  return ByteReader(ByteReader(block).take(block.size() - kWord * (offsets + 1)));
}

void add_entries(std::string_view block, Table& table) {
  std::string key;
  for (ByteReader reader = entries_of(block); !reader.rest().empty();) {
    const std::uint64_t shared_with_previous = reader.varint();
    const std::uint64_t key_size = reader.varint();
    const std::uint64_t value_size = reader.varint();
    key = ByteReader(key).take(shared_with_previous);
    key += reader.take(key_size);
    table.emplace(key, reader.take(value_size));
  }
}

}  // namespace

Table parse_table(std::string_view file) {
  if (file.size() < kFooterSize || ByteReader(file.substr(file.size() - sizeof kMagic)).little_endian(8) != kMagic)
    throw DataLossError("it is cut short, or is not a checkpoint's index");
  ByteReader footer(file.substr(file.size() - kFooterSize));
  block_at(file, footer);  // Metadata, which checkpoints leave empty.
  Table blocks;
  add_entries(block_at(file, footer), blocks);

  Table table;
  for (const auto& [last_key, location] : blocks) {
    ByteReader handle(location);
    add_entries(block_at(file, handle), table);
  }
  return table;
}

}  // namespace tfcpp::saving
