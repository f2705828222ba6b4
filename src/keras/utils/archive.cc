#include "keras/utils/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <memory>
#include <random>

#include "tfcpp/core/file.h"
#include "tfcpp/core/scope.h"
#include "tfcpp/core/unpacking.h"

namespace tfcpp::keras::utils {
namespace {

namespace fs = std::filesystem;

bool only_descends(const fs::path& path) { return path.is_relative() && std::ranges::count(path, "..") == 0; }

/// A ".." is allowed only at the start of `target`: after a part that is itself a link, it could lead anywhere.
bool link_stays_inside(const fs::path& link, const fs::path& target) {
  const auto descent = std::ranges::find_if(target, [](const fs::path& part) { return part != ".."; });
  return target.is_relative() && std::find(descent, target.end(), "..") == target.end() &&
         only_descends((link.parent_path() / target).lexically_normal());
}

/// Points `member` into `root`, if it is a file, a folder or a link that stays there.
void confine(archive_entry* member, const fs::path& root) {
  const char* spelled = archive_entry_pathname(member);
  if (spelled == nullptr) throw DataLossError("a member of the archive has an unreadable name");
  const fs::path name = spelled;
  const auto type = archive_entry_filetype(member);
  bool inside = only_descends(name);
  if (const char* original = archive_entry_hardlink(member)) {
    inside = inside && only_descends(original) && fs::is_regular_file(fs::symlink_status(root / original));
    archive_entry_copy_hardlink(member, (root / original).c_str());
  } else if (const char* target = archive_entry_symlink(member)) {
    inside =
        inside && link_stays_inside(name.lexically_normal(), target) && name.has_filename() && name.filename() != ".";
  } else if (type != AE_IFREG && type != AE_IFDIR) {
    throw InvalidArgumentError("the archive's member '", name.string(), "' is not a file, a folder or a link");
  }
  if (!inside) throw InvalidArgumentError("the archive's member '", name.string(), "' leads out of its folder");
  archive_entry_copy_pathname(member, (root / name).c_str());
  archive_entry_set_perm(member, (archive_entry_perm(member) & 0755U) | (type == AE_IFDIR ? 0700U : 0600U));
}

void unpack(const std::string& path, const fs::path& root, ArchiveFormat format) {
  // libarchive converts names to the thread's locale, and fails on most in the default one.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const Scope restoring([previous = uselocale(utf8)] { uselocale(previous); });

  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_read_new(), archive_read_free);
  archive* reader = owner.get();
  const auto reason = [&] { return archive_error_string(reader) ? archive_error_string(reader) : "it is damaged"; };
  if (format != ArchiveFormat::tar) archive_read_support_format_zip(reader);
  if (format != ArchiveFormat::zip) archive_read_support_format_tar(reader);
  archive_read_support_filter_gzip(reader);
  archive_read_support_filter_bzip2(reader);
  archive_read_support_filter_xz(reader);
  if (archive_read_open_filename(reader, path.c_str(), 1U << 16U) != ARCHIVE_OK) {
    throw DataLossError("expected a ", format == ArchiveFormat::automatic ? "tar or zip" : format.name(),
                        " archive: ", reason());
  }
  const auto packed = static_cast<double>(fs::file_size(path));
  double unpacked = 0;
  archive_entry* member = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &member)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) throw DataLossError("cannot read the archive: ", reason());
    // Even an empty member takes a block of the disk.
    constexpr double kBlock = 4096;
    detail::check_unpacked_size(unpacked += std::max(static_cast<double>(archive_entry_size(member)), kBlock), packed);
    confine(member, root);
    if (archive_read_extract(reader, member, ARCHIVE_EXTRACT_SECURE_SYMLINKS) != ARCHIVE_OK)
      throw DataLossError("cannot unpack the archive: ", reason());
  }
}

/// Renames `from` to `to`, or merges them if both are folders.
void move_over(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error == std::errc::directory_not_empty || error == std::errc::file_exists) {
    for (const fs::directory_entry& entry : fs::directory_iterator(from))
      move_over(entry.path(), to / entry.path().filename());
  } else if (error) {
    detail::throw_errno(error.value(), "Cannot write '" + to.string() + "'");
  }
}

}  // namespace

void extract_archive(const std::string& path, const std::string& folder, ArchiveFormat format) try {
  const fs::path staging = detail::concat(folder, ".", std::random_device()(), ".partial");
  fs::create_directory(staging);
  const Scope cleaning([&] {
    std::error_code ignored;
    fs::remove_all(staging, ignored);
  });
  unpack(path, fs::canonical(staging), format);
  move_over(staging, folder);
} catch (const fs::filesystem_error& error) {
  detail::throw_errno(error.code().value(), "Cannot unpack into '" + folder + "'");
}

}  // namespace tfcpp::keras::utils
