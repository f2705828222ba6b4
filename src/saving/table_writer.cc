#include "saving/table_writer.h"

#include <vector>

#include "core/checksum.h"

namespace tfcpp::saving {
namespace {

constexpr std::size_t kBlockSize = 1U << 16U;

/// Each key is stored whole, so a reader may start at any entry.
class Block {
 public:
  void add(std::string_view key, std::string_view value) {
    if (!bytes_.empty()) starts_.push_back(bytes_.size());
    append_varint(bytes_, 0);  // The bytes that it shares with the key before.
    append_varint(bytes_, key.size());
    append_varint(bytes_, value.size());
    bytes_.append(key).append(value);
  }

  std::size_t size() const { return bytes_.size(); }

  /// Returns its offset and size in the file.
  std::string append_to(std::string& file) const {
    const std::size_t offset = file.size();
    file += bytes_;
    for (const std::uint32_t start : starts_) append_little_endian(file, start);
    append_little_endian<std::uint32_t>(file, starts_.size());
    std::string location;
    append_varint(location, offset);
    append_varint(location, file.size() - offset);
    file += kUncompressed;
    append_little_endian(file, masked_crc(compute_crc(std::string_view(file).substr(offset))));
    return location;
  }

 private:
  std::string bytes_;
  std::vector<std::uint32_t> starts_{0};
};

}  // namespace

void append_varint(std::string& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  bytes += static_cast<char>(number);
}

std::string format_table(const Table& table) {
  std::string file;
  Block index;
  for (auto entry = table.begin(); entry != table.end();) {
    Block block;
    for (; entry != table.end() && block.size() < kBlockSize; ++entry) block.add(entry->first, entry->second);
    index.add(std::prev(entry)->first, block.append_to(file));
  }
  std::string footer = Block().append_to(file);  // No metadata.
  footer += index.append_to(file);
  footer.resize(kFooterSize - sizeof kMagic);
  append_little_endian(footer, kMagic);
  return file + footer;
}

}  // namespace tfcpp::saving
