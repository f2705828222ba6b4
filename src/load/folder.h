#pragma once

#include <optional>

#include "tfcpp/load/model.h"
#include "tfcpp/saving/checkpoint_reader.h"

namespace tfcpp::loading {

/// A file that ops can open by `path` while `keeper` lives.
struct OpenableFile {
  std::string path;
  std::shared_ptr<const void> keeper{};
};

/// The files that lie beside a `saved_model.pb`, on disk or in memory.
class Folder {
 public:
  Folder(const std::filesystem::path& model_file, bool follows_any_link);
  /// `files` must outlast this object and its checkpoint reader.
  explicit Folder(const ModelFiles& files) : files_(&files) {}

  bool is_in_memory() const { return files_ != nullptr; }
  std::string checkpoint_prefix() const;
  train::CheckpointReader checkpoint() const;
  /// Throws if it is missing, or if its name leads out of the assets' folder.
  OpenableFile asset(const std::string& name) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path real_path_;  // Where the model's file really is. No link may lead out of it.
  const ModelFiles* files_ = nullptr;
};

}  // namespace tfcpp::loading
