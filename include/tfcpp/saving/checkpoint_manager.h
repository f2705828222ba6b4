#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/saving/checkpoint.h"
#include "tfcpp/saving/checkpoint_state.h"

namespace tfcpp::train {

struct CheckpointManagerOptions {
  /// Unset, every checkpoint is kept.
  std::optional<int> max_to_keep{};
  /// Spares for good one old checkpoint in each such period.
  std::optional<double> keep_checkpoint_every_n_hours{};
  std::string checkpoint_name = "ckpt";
  /// With these two, `save` does nothing until the counter has advanced by the interval.
  std::optional<Variable> step_counter{};
  std::optional<std::int64_t> checkpoint_interval{};
  /// What `restore_or_initialize` calls if there is no checkpoint.
  std::function<void()> init_fn{};
};

struct ManagerSaveOptions {
  /// Unset, it is the checkpoint's `save_counter`.
  std::optional<std::int64_t> checkpoint_number{};
  bool check_interval = true;
};

/// Numbers the checkpoints in a folder, and deletes the old ones. It takes over those of an earlier manager.
class CheckpointManager {
 public:
  CheckpointManager(Checkpoint checkpoint, std::filesystem::path directory, CheckpointManagerOptions options = {});

  /// The new checkpoint's prefix, or nothing if `checkpoint_interval` has not passed.
  std::optional<std::string> save(const ManagerSaveOptions& options = {});
  /// Restores the latest checkpoint and returns its prefix, or else calls `init_fn`.
  std::optional<std::string> restore_or_initialize();

  std::optional<std::string> latest_checkpoint() const;
  /// Those that it may yet delete, oldest first.
  std::vector<std::string> checkpoints() const { return state_.all_model_checkpoint_paths; }
  const Checkpoint& checkpoint() const { return checkpoint_; }
  const std::filesystem::path& directory() const { return directory_; }

 private:
  std::optional<std::int64_t> step() const;
  void record(const std::string& prefix);

  Checkpoint checkpoint_;
  std::filesystem::path directory_;
  CheckpointManagerOptions options_;
  CheckpointState state_;
  std::optional<std::int64_t> last_step_;
};

}  // namespace tfcpp::train
