#include "load/folder.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "tfcpp/core/file.h"
#include "tfcpp/core/scope.h"

namespace tfcpp::loading {
namespace {

namespace fs = std::filesystem;

/// Ops read an asset by its path, and this gives memory one without writing to any disk.
OpenableFile as_file(std::span<const std::byte> bytes) {
  const int descriptor = memfd_create("tfcpp-asset", MFD_CLOEXEC);
  if (descriptor < 0) detail::throw_errno(errno, "Cannot hold an asset in memory");
  OpenableFile file{detail::concat("/proc/self/fd/", descriptor),
                    std::make_shared<Scope>([descriptor] { close(descriptor); })};
  std::ofstream out(file.path, std::ios::binary);
  if (!out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush())
    detail::throw_errno(errno, "Cannot hold an asset in memory");
  return file;
}

}  // namespace

// Absolute, because ops may open assets after the working directory has changed.
Folder::Folder(const fs::path& model_file, bool follows_any_link) : path_(fs::absolute(model_file).parent_path()) {
  std::error_code not_a_file;
  real_path_ = follows_any_link ? path_.root_path() : fs::canonical(model_file, not_a_file).parent_path();
}

std::string Folder::checkpoint_prefix() const { return path_ / "variables/variables"; }

train::CheckpointReader Folder::checkpoint() const {
  return is_in_memory() ? train::CheckpointReader(checkpoint_prefix(), *files_)
                        : train::CheckpointReader(checkpoint_prefix());
}

OpenableFile Folder::asset(const std::string& name) const {
  const fs::path relative = fs::path(name).lexically_normal();
  if (relative.empty() || relative.is_absolute() || *relative.begin() == ".." || name.find('\0') != std::string::npos)
    throw InvalidArgumentError("the asset '", name, "' does not name a file inside the model's folder 'assets'");
  const fs::path path = path_ / "assets" / relative;
  std::error_code ignored;
  if (is_in_memory() ? !files_->contains(path) : !fs::exists(path, ignored))
    throw NotFoundError("the asset '", path.string(), "' is missing");
  if (is_in_memory()) return as_file(files_->at(path));
  const fs::path inside = fs::canonical(path, ignored).lexically_relative(real_path_);
  if (inside.empty() || *inside.begin() == "..") {
    throw PermissionDeniedError(
        "the asset '", name,
        "' is a link that leads out of the model. If you trust the model, set the option allow_file_access");
  }
  return {path};
}

}  // namespace tfcpp::loading
