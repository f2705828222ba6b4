#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// A checkpoint is the files that share a prefix. A small text file beside them says which checkpoints there are.
namespace tfcpp::train {

struct CheckpointState {
  std::string model_checkpoint_path{};
  /// Oldest first.
  std::vector<std::string> all_model_checkpoint_paths{};
  /// What a `CheckpointManager` adds, in seconds since 1970: when each was written, and when the last that it spared
  /// was.
  std::vector<double> all_model_checkpoint_timestamps{};
  double last_preserved_timestamp = 0;
};

struct CheckpointStateOptions {
  std::string latest_filename = "checkpoint";
};

/// Empty if the folder has no state file. Relative paths come back joined to the folder.
std::optional<CheckpointState> get_checkpoint_state(const std::filesystem::path& checkpoint_dir,
                                                    const CheckpointStateOptions& options = {});
/// Replaces the state file. Relative paths are stored relative to the folder, so that it can be moved.
void update_checkpoint_state(const std::filesystem::path& checkpoint_dir, const CheckpointState& state,
                             const CheckpointStateOptions& options = {});

/// The prefix that the state file calls the latest. Empty if there is no such file, or no such checkpoint.
std::optional<std::string> latest_checkpoint(const std::filesystem::path& checkpoint_dir,
                                             const CheckpointStateOptions& options = {});
bool checkpoint_exists(const std::string& prefix);
/// Deletes a checkpoint's index, data and meta graph.
void remove_checkpoint(const std::string& prefix);

}  // namespace tfcpp::train
