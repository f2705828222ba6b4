#include "tfcpp/saving/checkpoint_manager.h"

#include "core/clock.h"
#include "saving/checkpoint_files.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::train {
namespace {

namespace fs = std::filesystem;

void add(CheckpointState& state, const std::string& prefix, double timestamp) {
  state.all_model_checkpoint_paths.push_back(prefix);
  state.all_model_checkpoint_timestamps.push_back(timestamp);
}

/// A checkpoint that has no timestamp, or an earlier one than the last that was spared, is not a manager's to delete.
CheckpointState recover_state(const fs::path& directory) {
  const double time = seconds_since_1970();
  const std::optional<CheckpointState> stored = get_checkpoint_state(directory);
  if (!stored) return {.last_preserved_timestamp = time - 1};
  CheckpointState state{.model_checkpoint_path = stored->model_checkpoint_path,
                        .last_preserved_timestamp = std::min(stored->last_preserved_timestamp, time)};
  const auto& paths = stored->all_model_checkpoint_paths;
  const auto& timestamps = stored->all_model_checkpoint_timestamps;
  for (std::size_t i = 0; i < std::min(paths.size(), timestamps.size()); ++i) {
    if (const double timestamp = std::min(timestamps[i], time); timestamp > state.last_preserved_timestamp)
      add(state, paths[i], timestamp);
  }
  return state;
}

bool is_same(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a.string() + ".index", b.string() + ".index", missing);
}

}  // namespace

CheckpointManager::CheckpointManager(Checkpoint checkpoint, fs::path directory, CheckpointManagerOptions options)
    : checkpoint_(std::move(checkpoint)),
      directory_(std::move(directory)),
      options_(std::move(options)),
      state_(recover_state(directory_)) {
  if (options_.max_to_keep.value_or(1) < 1) {
    throw InvalidArgumentError("CheckpointManager: expected max_to_keep to be positive, or unset to keep all, got ",
                               *options_.max_to_keep);
  }
  if (options_.checkpoint_interval && !options_.step_counter)
    throw InvalidArgumentError("CheckpointManager: checkpoint_interval needs a step_counter");
}

std::optional<std::string> CheckpointManager::latest_checkpoint() const {
  return state_.model_checkpoint_path.empty() ? std::nullopt : std::optional(state_.model_checkpoint_path);
}

std::optional<std::int64_t> CheckpointManager::step() const {
  if (!options_.checkpoint_interval) return std::nullopt;
  return cast(options_.step_counter->value(), int64).item<std::int64_t>();
}

std::optional<std::string> CheckpointManager::save(const ManagerSaveOptions& options) {
  const std::optional<std::int64_t> current = step();
  if (current && last_step_ &&
      (*current == *last_step_ || (options.check_interval && *current < *last_step_ + *options_.checkpoint_interval)))
    return std::nullopt;
  std::string prefix = checkpoint_.write_numbered(directory_ / options_.checkpoint_name, options.checkpoint_number);
  record(prefix);
  last_step_ = current;
  return prefix;
}

void CheckpointManager::record(const std::string& prefix) {
  std::vector<std::size_t> earlier;
  for (std::size_t i = 0; i < state_.all_model_checkpoint_paths.size(); ++i) {
    if (!is_same(state_.all_model_checkpoint_paths[i], prefix)) earlier.push_back(i);
  }
  auto surplus = options_.max_to_keep ? std::ssize(earlier) + 1 - *options_.max_to_keep : 0;
  const double period = options_.keep_checkpoint_every_n_hours.value_or(0) * 3600;
  CheckpointState next{.model_checkpoint_path = prefix, .last_preserved_timestamp = state_.last_preserved_timestamp};
  std::vector<std::string> expired;
  for (const std::size_t i : earlier) {
    const std::string& path = state_.all_model_checkpoint_paths[i];
    const double timestamp = state_.all_model_checkpoint_timestamps[i];
    if (surplus-- <= 0)
      add(next, path, timestamp);
    else if (period > 0 && timestamp - period >= next.last_preserved_timestamp)
      next.last_preserved_timestamp = timestamp;
    else
      expired.push_back(path);
  }
  add(next, prefix, seconds_since_1970());
  // The state file stops naming a checkpoint before that is deleted.
  saving::record_checkpoints(directory_, next);
  state_ = std::move(next);
  std::ranges::for_each(expired, remove_checkpoint);
}

std::optional<std::string> CheckpointManager::restore_or_initialize() {
  std::optional<std::string> latest = latest_checkpoint();
  if (latest) {
    checkpoint_.restore(latest);
    last_step_ = step();
  } else if (options_.init_fn) {
    options_.init_fn();
  }
  return latest;
}

}  // namespace tfcpp::train
