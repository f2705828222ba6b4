#pragma once

#include <string>

#include "tfcpp/core/options.h"

namespace tfcpp::keras::utils {

/// Keras's cache folder: `KERAS_HOME`, or else `~/.keras`.
std::string keras_home();

struct ArchiveFormatSet {
  enum Value : std::uint8_t { automatic, tar, zip };
  static constexpr std::array<std::string_view, 3> names{"auto", "tar", "zip"};
  static constexpr std::string_view what = "archive_format";
};
using ArchiveFormat = Choice<ArchiveFormatSet>;

struct GetFileOptions {
  /// The name in the cache. Empty, it is the last part of the URL's path.
  std::string fname{};
  /// The file's SHA-256 or MD5 in hexadecimal, told apart by their lengths. Empty, the file is not checked.
  std::string file_hash{};
  std::string cache_subdir = "datasets";
  /// Unpacks a zip or tar archive (plain, gzip, bzip2 or xz), unless its folder is there from before.
  bool extract = false;
  ArchiveFormat archive_format = ArchiveFormat::automatic;
  /// Empty, it is `keras_home()`.
  std::string cache_dir{};
  bool force_download = false;
};

/// Downloads an http, https or file URL unless the cache has it, under the names that Python's Keras uses. Gives the
/// file's path or, with `extract`, that of the unpacked folder. A failure leaves the cache's files as they were.
std::string get_file(const std::string& origin, const GetFileOptions& options = {});

}  // namespace tfcpp::keras::utils
