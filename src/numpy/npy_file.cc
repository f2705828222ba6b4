#include <cstdio>
#include <filesystem>
#include <memory>

#include "numpy/npy.h"
#include "tfcpp/core/file.h"
#include "tfcpp/numpy/files.h"

namespace tfcpp::np {
namespace {

using detail::explaining;
using detail::throw_errno;

using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

}  // namespace

Tensor load(const std::string& path) {
  return explaining("Cannot load", path, [&] {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(path, error);
    if (error) throw_errno(error.value());
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file) throw_errno(errno);
    const auto read = [&](std::span<std::byte> bytes) {
      if (std::fread(bytes.data(), 1, bytes.size(), file.get()) == bytes.size()) return;
      if (std::ferror(file.get()) != 0) throw_errno(errno);
      throw DataLossError("it was truncated while being read");
    };
    return decode(read, size);
  });
}

void save(const std::string& path, const Tensor& array) {
  const std::string full_path = path.ends_with(".npy") ? path : path + ".npy";
  const Encoded encoded = explaining("Cannot save", full_path, [&] { return encode(array); });
  const detail::Replacement file(full_path);
  file.append(encoded.header);
  file.append({reinterpret_cast<const char*>(encoded.elements.bytes().data()), encoded.elements.bytes().size()});
  file.commit();
}

}  // namespace tfcpp::np
