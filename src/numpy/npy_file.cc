#include <unistd.h>

#include <cstdio>
#include <memory>
#include <random>

#include "numpy/file_errors.h"
#include "numpy/npy.h"
#include "tfcpp/core/scope.h"
#include "tfcpp/numpy/files.h"

namespace tfcpp::np {
namespace {

using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

File open_file(const std::string& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  if (!file) throw_errno(errno);
  return file;
}

/// Writes beside `path` and renames, so that no reader sees half a file.
void replace_file(const std::string& path, std::initializer_list<std::span<const std::byte>> parts) {
  const std::string temporary = detail::concat(path, '.', std::random_device()());
  const File file = open_file(temporary, "wbx");
  const Scope clean_up([&] { unlink(temporary.c_str()); });
  for (const auto part : parts) {
    if (std::fwrite(part.data(), 1, part.size(), file.get()) != part.size()) throw_errno(errno);
  }
  if (std::fflush(file.get()) != 0 || std::rename(temporary.c_str(), path.c_str()) != 0) throw_errno(errno);
}

}  // namespace

Tensor load(const std::string& path) {
  return explaining("Cannot load", path, [&] {
    const std::uint64_t size = size_of_file(path);
    const File file = open_file(path, "rb");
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
  explaining("Cannot save", full_path, [&] {
    const Encoded encoded = encode(array);
    replace_file(full_path, {std::as_bytes(std::span(encoded.header)), encoded.elements.bytes()});
  });
}

}  // namespace tfcpp::np
