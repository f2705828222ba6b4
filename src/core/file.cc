#include "tfcpp/core/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>

#include "tfcpp/core/error.h"
#include "tfcpp/core/scope.h"

namespace tfcpp::detail {
namespace {

/// Writing to a link changes the file behind it, as it would without a rename. A rename would destroy a device or pipe.
std::string file_to_replace(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::is_other(path, error))
    throw FailedPreconditionError("Cannot write '", path, "': it is a device, a pipe or a socket, not a file");
  return fs::is_symlink(path, error) && fs::is_regular_file(path, error) ? fs::canonical(path, error).string() : path;
}

}  // namespace

void throw_errno(int number, std::string_view context) {
  const std::string message = concat(context, context.empty() ? "" : ": ", std::generic_category().message(number));
  if (number == ENOENT || number == ENOTDIR) throw NotFoundError(message);
  if (number == EACCES || number == EPERM || number == EROFS) throw PermissionDeniedError(message);
  if (number == ENOSPC || number == EDQUOT || number == EFBIG) throw ResourceExhaustedError(message);
  throw FailedPreconditionError(message);
}

std::string read_file(const std::string& path) {
  const std::string context = "Cannot read '" + path + "'";
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_errno(errno, context);
  const Scope closing([&] { close(descriptor); });
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  while (const ssize_t count = read(descriptor, block.data(), block.size())) {
    if (count > 0)
      bytes.append(block.data(), count);
    else if (errno != EINTR)
      throw_errno(errno, context);
  }
  return bytes;
}

void make_folder_for(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) throw_errno(error.value(), "Cannot make the folder '" + folder.string() + "'");
}

Replacement::Replacement(const std::string& target)
    : target_(file_to_replace(target)),
      path_(concat(target_, ".", std::random_device()(), ".partial")),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail();
  // A private file stays private. Some file systems have no modes, so this may fail.
  if (struct stat old{}; stat(target_.c_str(), &old) == 0)
    fchmod(descriptor_, (old.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
}

Replacement::~Replacement() {
  close(descriptor_);
  unlink(path_.c_str());
}

void Replacement::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0)
      bytes.remove_prefix(count);
    else if (errno != EINTR)
      fail();
  }
}

void Replacement::commit() const {
  // By its name, since a library may have put another file there.
  const int written = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (written < 0) fail();
  const Scope closing([&] { close(written); });
  if (fsync(written) != 0 || std::rename(path_.c_str(), target_.c_str()) != 0) fail();
}

void Replacement::fail() const {
  const int number = errno;
  throw_errno(number, "Cannot write '" + target_ + "'");
}

void replace_file(const std::string& path, std::string_view bytes) {
  const Replacement replacement(path);
  replacement.append(bytes);
  replacement.commit();
}

}  // namespace tfcpp::detail
