#include "saving/checkpoint_files.h"

#include <algorithm>
#include <format>
#include <regex>

namespace tfcpp::saving {

namespace fs = std::filesystem;

std::string data_path(const std::string& prefix, int shard, int shards) {
  return std::format("{}.data-{:05}-of-{:05}", prefix, shard, shards);
}

std::vector<fs::path> data_files(const std::string& prefix) {
  const std::regex suffix(R"(\.data-\d{5}-of-\d{5})");
  const fs::path path = fs::absolute(prefix);
  std::vector<fs::path> files;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path(), missing)) {
    const fs::path& file = entry.path();
    if (file.stem() == path.filename() && std::regex_match(file.extension().string(), suffix)) files.push_back(file);
  }
  return files;
}

void record_checkpoints(const fs::path& folder, train::CheckpointState state) {
  const auto make_relative = [](std::string& path) {
    path = fs::absolute(path).lexically_normal().lexically_relative(fs::current_path());
  };
  make_relative(state.model_checkpoint_path);
  std::ranges::for_each(state.all_model_checkpoint_paths, make_relative);
  train::update_checkpoint_state(folder, state);
}

}  // namespace tfcpp::saving
