#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct zip;

/// The zip archives that `.npz` and `.keras` files are.
namespace tfcpp::detail {

class ZipReader {
 public:
  /// Fills the span with a member's next bytes, or throws.
  using Read = std::function<void(std::span<std::byte>)>;

  /// `hint` follows the error for a file that is no zip archive.
  ZipReader(const std::string& path, const std::string& hint);

  std::vector<std::string> names() const;
  /// Hands `use` a member's bytes and their number, and then verifies its checksum.
  void stream(const std::string& name, const std::function<void(const Read&, std::uint64_t size)>& use) const;
  std::string read(const std::string& name) const;

 private:
  std::shared_ptr<::zip> archive_;
  std::uint64_t size_;
};

struct ZipMember {
  std::string name;
  std::vector<std::span<const std::byte>> parts;
};

/// Replaces the file whole or not at all.
void write_zip(const std::string& path, const std::vector<ZipMember>& members, bool compress);

}  // namespace tfcpp::detail
