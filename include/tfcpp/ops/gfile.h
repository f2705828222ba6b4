#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Files and folders on the local disk. These act at once, even while a function is traced. Listings are sorted.
namespace tfcpp::io::gfile {

bool exists(const std::string& path);
bool isdir(const std::string& path);
/// The names in a folder, without its path.
std::vector<std::string> listdir(const std::string& path);
std::vector<std::string> glob(const std::string& pattern);

/// An absolute part replaces all that is before it.
std::string join(const std::string& path, const std::string& next);
template <class... More>
std::string join(const std::string& path, const std::string& next, const std::string& third, const More&... more) {
  return join(join(path, next), third, more...);
}

struct Folder {
  std::string path;
  std::vector<std::string> subdirs;
  std::vector<std::string> files;
};
struct WalkOptions {
  /// Whether a folder comes before those inside it.
  bool topdown = true;
};
/// `top` and every folder below it. A folder that cannot be read is an error.
std::vector<Folder> walk(const std::string& top, const WalkOptions& options = {});

struct FileStatistics {
  std::int64_t length;
  std::int64_t mtime_nsec;
  bool is_directory;
};
FileStatistics stat(const std::string& path);

/// It is no error if the folder exists.
void mkdir(const std::string& path);
void makedirs(const std::string& path);
/// Removes a file.
void remove(const std::string& path);
/// Removes a folder and all that is in it.
void rmtree(const std::string& path);

struct OverwriteOptions {
  bool overwrite = false;
};
void copy(const std::string& src, const std::string& dst, const OverwriteOptions& options = {});
void rename(const std::string& src, const std::string& dst, const OverwriteOptions& options = {});

}  // namespace tfcpp::io::gfile
