#include "tfcpp/ops/gfile.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "core/thread_state.h"
#include "tfcpp/core/file.h"
#include "tfcpp/ops/io.h"

namespace tfcpp::io::gfile {
namespace {

namespace fs = std::filesystem;

/// Runs `action`, and turns the standard library's errors into ours.
template <class Action>
auto trying(std::string_view doing, const std::string& path, Action action) {
  return detail::explaining(doing, path, [&] {
    if (path.find('\0') != std::string::npos) throw InvalidArgumentError("a path cannot hold a NUL");
    if (path.find("://") != std::string::npos) throw UnimplementedError("only local paths are supported");
    try {
      return action();
    } catch (const fs::filesystem_error& error) {
      detail::throw_errno(error.code().value());
    }
  });
}

void check_result(int result) {
  if (result != 0) detail::throw_errno(errno);
}

void check_free(const std::string& target, const OverwriteOptions& options) {
  if (exists(target) && !options.overwrite)
    throw AlreadyExistsError("'", target, "' exists. Set overwrite to replace it");
}

void walk_into(const std::string& path, bool topdown, std::vector<fs::path>& above, std::vector<Folder>& folders) {
  // A link back to an enclosing folder would never end.
  const fs::path real = trying("Cannot list", path, [&] { return fs::canonical(path); });
  if (std::ranges::find(above, real) != above.end()) return;
  Folder folder{path, {}, {}};
  for (const std::string& name : listdir(path))
    (isdir(join(path, name)) ? folder.subdirs : folder.files).push_back(name);
  if (topdown) folders.push_back(folder);
  above.push_back(real);
  for (const std::string& name : folder.subdirs) walk_into(join(path, name), topdown, above, folders);
  above.pop_back();
  if (!topdown) folders.push_back(std::move(folder));
}

}  // namespace

bool exists(const std::string& path) {
  return trying("Cannot look for", path, [&] { return ::access(path.c_str(), F_OK) == 0; });
}

bool isdir(const std::string& path) { return exists(path) && stat(path).is_directory; }

std::vector<std::string> listdir(const std::string& path) {
  return trying("Cannot list", path, [&] {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
  });
}

std::vector<std::string> glob(const std::string& pattern) {
  const Scope eager = eager_scope();
  return trying("Cannot match", pattern, [&] { return matching_files(pattern).to_vector<std::string>(); });
}

std::string join(const std::string& path, const std::string& next) { return fs::path(path) / next; }

std::vector<Folder> walk(const std::string& top, const WalkOptions& options) {
  std::vector<fs::path> above;
  std::vector<Folder> folders;
  walk_into(top, options.topdown, above, folders);
  return folders;
}

FileStatistics stat(const std::string& path) {
  struct ::stat status{};
  trying("Cannot examine", path, [&] { check_result(::stat(path.c_str(), &status)); });
  return {status.st_size, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec, S_ISDIR(status.st_mode)};
}

void mkdir(const std::string& path) {
  trying("Cannot make folder", path, [&] { fs::create_directory(path); });
}

void makedirs(const std::string& path) {
  if (!path.empty()) trying("Cannot make folder", path, [&] { fs::create_directories(path); });
}

void remove(const std::string& path) {
  trying("Cannot remove", path, [&] { check_result(::unlink(path.c_str())); });
}

void rmtree(const std::string& path) {
  trying("Cannot remove", path, [&] {
    if (fs::remove_all(path) == 0) detail::throw_errno(ENOENT);
  });
}

void copy(const std::string& src, const std::string& dst, const OverwriteOptions& options) {
  check_free(dst, options);
  trying("Cannot copy", src, [&] {
    const detail::Replacement replacement(dst);
    fs::copy_file(src, replacement.path(), fs::copy_options::overwrite_existing);
    replacement.commit();
  });
}

void rename(const std::string& src, const std::string& dst, const OverwriteOptions& options) {
  check_free(dst, options);
  trying("Cannot rename", src, [&] { fs::rename(src, dst); });
}

}  // namespace tfcpp::io::gfile
