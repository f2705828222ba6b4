#include <zip.h>

#include <array>
#include <filesystem>
#include <list>
#include <memory>

#include "numpy/file_errors.h"
#include "numpy/npy.h"
#include "tfcpp/numpy/files.h"

namespace tfcpp::np {
namespace {

using Arrays = std::map<std::string, Tensor>;
using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

constexpr std::string_view kMemberSuffix = ".npy";
constexpr std::uint64_t kDeflateMaxRatio = 1032;
constexpr int kNumpyCompressionLevel = 6;

[[noreturn]] void throw_zip_error(zip_error_t* error) {
  const int number = zip_error_code_system(error);
  if (zip_error_system_type(error) == ZIP_ET_SYS && number != 0) throw_errno(number);
  const std::string reason = zip_error_strerror(error);
  zip_error_fini(error);
  throw DataLossError(reason);
}

void check(zip_t* archive, bool succeeded) {
  if (!succeeded) throw_zip_error(zip_get_error(archive));
}

Archive open_archive(const std::string& path, int flags) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) throw_errno(EISDIR);
  int code = 0;
  Archive archive(zip_open(path.c_str(), flags, &code), zip_discard);
  if (archive) return archive;
  if (code == ZIP_ER_NOZIP) throw DataLossError("it is not a whole zip archive. Read a .npy file with np::load");
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  throw_zip_error(&error);
}

Tensor read_member(zip_t* archive, const zip_stat_t& member, std::uint64_t archive_size) {
  if (member.comp_method != ZIP_CM_STORE && member.comp_method != ZIP_CM_DEFLATE) {
    throw UnimplementedError("it is neither stored nor deflated, as NumPy's arrays are");
  }
  const std::uint64_t ratio = member.comp_method == ZIP_CM_STORE ? 1 : kDeflateMaxRatio;
  if (member.size / ratio > std::min(member.comp_size, archive_size)) {
    throw DataLossError("it claims ", member.size, " bytes, more than the archive can hold");
  }
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, member.index, 0), zip_fclose);
  check(archive, file != nullptr);
  const auto read_some = [&](std::span<std::byte> bytes) {
    const zip_int64_t count = zip_fread(file.get(), bytes.data(), bytes.size());
    if (count < 0) throw_zip_error(zip_file_get_error(file.get()));
    return static_cast<std::size_t>(count);
  };
  const auto read = [&](std::span<std::byte> bytes) {
    while (!bytes.empty()) {
      const std::size_t count = read_some(bytes);
      if (count == 0) throw DataLossError("it is truncated");
      bytes = bytes.subspan(count);
    }
  };
  Tensor array = decode(read, member.size);
  // libzip verifies the checksum only on reaching the end.
  std::array<std::byte, 256> rest{};
  while (read_some(rest) > 0) continue;
  return array;
}

void add_member(zip_t* archive, const std::string& name, const Encoded& encoded, int method) {
  if (name.find('\0') != std::string::npos) throw InvalidArgumentError("its name holds a NUL");
  const auto fragment = [](std::span<const std::byte> bytes) {
    return zip_buffer_fragment_t{reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(bytes.data())), bytes.size()};
  };
  const std::array fragments{fragment(std::as_bytes(std::span(encoded.header))), fragment(encoded.elements.bytes())};
  zip_source_t* source = zip_source_buffer_fragment(archive, fragments.data(), fragments.size(), 0);
  check(archive, source != nullptr);
  const zip_int64_t index = zip_file_add(archive, detail::concat(name, kMemberSuffix).c_str(), source, 0);
  if (index < 0) zip_source_free(source);
  const int level = method == ZIP_CM_STORE ? 0 : kNumpyCompressionLevel;
  check(archive, index >= 0 && zip_set_file_compression(archive, index, method, level) == 0);
}

void write_archive(const std::string& path, const Arrays& arrays, int method) {
  const std::string full_path = path.ends_with(".npz") ? path : path + ".npz";
  explaining("Cannot save", full_path, [&] {
    std::list<Encoded> members;  // libzip reads them when it closes, writing a new file that it then renames.
    Archive archive = open_archive(full_path, ZIP_CREATE | ZIP_TRUNCATE);
    zip_t* zip = archive.get();
    check(zip, zip_set_archive_flag(zip, ZIP_AFL_CREATE_OR_KEEP_FILE_FOR_EMPTY_ARCHIVE, 1) == 0);
    for (const auto& [name, array] : arrays) {
      explaining("array", name, [&] { add_member(zip, name, members.emplace_back(encode(array)), method); });
    }
    check(zip, zip_close(zip) == 0);
    std::ignore = archive.release();
  });
}

}  // namespace

Arrays load_npz(const std::string& path) {
  return explaining("Cannot load", path, [&] {
    const std::uint64_t size = size_of_file(path);
    const Archive archive = open_archive(path, ZIP_RDONLY);
    Arrays arrays;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
      zip_stat_t member;
      check(archive.get(), zip_stat_index(archive.get(), index, 0, &member) == 0);
      std::string name = member.name;
      if (name.ends_with(kMemberSuffix)) name.resize(name.size() - kMemberSuffix.size());
      arrays[name] = explaining("array", name, [&] { return read_member(archive.get(), member, size); });
    }
    return arrays;
  });
}

void savez(const std::string& path, const Arrays& arrays) { write_archive(path, arrays, ZIP_CM_STORE); }
void savez_compressed(const std::string& path, const Arrays& arrays) { write_archive(path, arrays, ZIP_CM_DEFLATE); }

}  // namespace tfcpp::np
