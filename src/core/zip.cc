#include "tfcpp/core/zip.h"

#include <zip.h>

#include <array>
#include <filesystem>

#include "tfcpp/core/file.h"
#include "tfcpp/core/unpacking.h"

namespace tfcpp::detail {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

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

Archive open_archive(const std::string& path, int flags, const std::string& hint) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) throw_errno(EISDIR);
  int code = 0;
  Archive archive(zip_open(path.c_str(), flags, &code), zip_discard);
  if (archive) return archive;
  if (code == ZIP_ER_NOENT) throw_errno(ENOENT);
  if (code == ZIP_ER_NOZIP) throw DataLossError("it is not a whole zip archive", hint);
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  throw_zip_error(&error);
}

void add_member(zip_t* archive, const ZipMember& member, bool compress) {
  if (member.name.find('\0') != std::string::npos) throw InvalidArgumentError("a member's name holds a NUL");
  std::vector<zip_buffer_fragment_t> fragments;
  fragments.reserve(member.parts.size());
  for (const auto part : member.parts)
    fragments.push_back({reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(part.data())), part.size()});
  zip_source_t* source = zip_source_buffer_fragment(archive, fragments.data(), fragments.size(), 0);
  check(archive, source != nullptr);
  const zip_int64_t index = zip_file_add(archive, member.name.c_str(), source, 0);
  if (index < 0) zip_source_free(source);
  check(archive, index >= 0 && zip_set_file_compression(archive, index, compress ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                                        compress ? kNumpyCompressionLevel : 0) == 0);
}

}  // namespace

ZipReader::ZipReader(const std::string& path, const std::string& hint)
    : archive_(open_archive(path, ZIP_RDONLY, ". " + hint)), size_(std::filesystem::file_size(path)) {
  double unpacked = 0;
  zip_stat_t member;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
    check(archive_.get(), zip_stat_index(archive_.get(), index, 0, &member) == 0);
    // One that claims more than deflate can give is damaged, which reading it reports.
    if (member.size / kDeflateMaxRatio <= size_) unpacked += static_cast<double>(member.size);
  }
  check_unpacked_size(unpacked, static_cast<double>(size_));
}

std::vector<std::string> ZipReader::names() const {
  std::vector<std::string> names;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
    const char* name = zip_get_name(archive_.get(), index, 0);
    check(archive_.get(), name != nullptr);
    names.emplace_back(name);
  }
  return names;
}

void ZipReader::stream(const std::string& name, const std::function<void(const Read&, std::uint64_t)>& use) const {
  zip_t* archive = archive_.get();
  zip_stat_t member;
  if (zip_stat(archive, name.c_str(), 0, &member) != 0) throw DataLossError("it has no member '", name, "'");
  if (member.comp_method != ZIP_CM_STORE && member.comp_method != ZIP_CM_DEFLATE)
    throw UnimplementedError("it is neither stored nor deflated");
  const std::uint64_t ratio = member.comp_method == ZIP_CM_STORE ? 1 : kDeflateMaxRatio;
  if (member.size / ratio > std::min(member.comp_size, size_))
    throw DataLossError("it claims ", member.size, " bytes, more than the archive can hold");
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, member.index, 0), zip_fclose);
  check(archive, file != nullptr);
  const auto read_some = [&](std::span<std::byte> bytes) {
    const zip_int64_t count = zip_fread(file.get(), bytes.data(), bytes.size());
    if (count < 0) throw_zip_error(zip_file_get_error(file.get()));
    return static_cast<std::size_t>(count);
  };
  const auto read_all = [&](std::span<std::byte> bytes) {
    while (!bytes.empty()) {
      const std::size_t count = read_some(bytes);
      if (count == 0) throw DataLossError("it is truncated");
      bytes = bytes.subspan(count);
    }
  };
  use(read_all, member.size);
  // libzip verifies the checksum only on reaching the end.
  std::array<std::byte, 256> rest{};
  while (read_some(rest) > 0) continue;
}

std::string ZipReader::read(const std::string& name) const {
  std::string bytes;
  stream(name, [&](const Read& fill, std::uint64_t size) {
    bytes.resize(size);
    fill(std::as_writable_bytes(std::span(bytes)));
  });
  return bytes;
}

void write_zip(const std::string& path, const std::vector<ZipMember>& members, bool compress) {
  const Replacement file(path);
  // libzip reads the members when it closes.
  Archive archive = open_archive(file.path(), ZIP_CREATE | ZIP_TRUNCATE, "");
  zip_t* zip = archive.get();
  check(zip, zip_set_archive_flag(zip, ZIP_AFL_CREATE_OR_KEEP_FILE_FOR_EMPTY_ARCHIVE, 1) == 0);
  for (const ZipMember& member : members) add_member(zip, member, compress);
  check(zip, zip_close(zip) == 0);
  std::ignore = archive.release();
  if (compress) ZipReader(file.path(), "").names();  // What could not be read again is not saved.
  file.commit();
}

}  // namespace tfcpp::detail
