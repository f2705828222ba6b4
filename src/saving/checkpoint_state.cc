#include "tfcpp/saving/checkpoint_state.h"

#include <algorithm>

#include "core/proto/checkpoint.pb.h"
#include "core/text_format.h"
#include "saving/checkpoint_files.h"
#include "tfcpp/core/file.h"

namespace tfcpp::train {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

}  // namespace

std::optional<CheckpointState> get_checkpoint_state(const fs::path& checkpoint_dir,
                                                    const CheckpointStateOptions& options) {
  const fs::path path = checkpoint_dir / options.latest_filename;
  if (!is_file(path)) return std::nullopt;
  proto::CheckpointState stored;
  const std::string text = detail::read_file(path);
  detail::explaining("Cannot read", path.string(), [&] {
    parse_text(text, stored, "checkpoint state");
    if (stored.model_checkpoint_path().empty()) throw DataLossError("it has no model_checkpoint_path");
  });
  CheckpointState state{checkpoint_dir / stored.model_checkpoint_path()};
  for (const std::string& prefix : stored.all_model_checkpoint_paths())
    state.all_model_checkpoint_paths.push_back(checkpoint_dir / prefix);
  const auto& timestamps = stored.all_model_checkpoint_timestamps();
  state.all_model_checkpoint_timestamps.assign(timestamps.begin(), timestamps.end());
  state.last_preserved_timestamp = stored.last_preserved_timestamp();
  return state;
}

void update_checkpoint_state(const fs::path& checkpoint_dir, const CheckpointState& state,
                             const CheckpointStateOptions& options) {
  const auto as_stored = [&](const fs::path& prefix) -> std::string {
    return prefix.is_absolute() ? prefix
                                : fs::absolute(prefix).lexically_normal().lexically_relative(
                                      fs::absolute(checkpoint_dir / ".").lexically_normal());
  };
  proto::CheckpointState stored;
  stored.set_model_checkpoint_path(as_stored(state.model_checkpoint_path));
  for (const std::string& prefix : state.all_model_checkpoint_paths)
    stored.add_all_model_checkpoint_paths(as_stored(prefix));
  for (const double timestamp : state.all_model_checkpoint_timestamps)
    stored.add_all_model_checkpoint_timestamps(timestamp);
  stored.set_last_preserved_timestamp(state.last_preserved_timestamp);
  detail::replace_file(checkpoint_dir / options.latest_filename, to_text(stored));
}

std::optional<std::string> latest_checkpoint(const fs::path& checkpoint_dir, const CheckpointStateOptions& options) {
  const auto state = get_checkpoint_state(checkpoint_dir, options);
  if (!state || !checkpoint_exists(state->model_checkpoint_path)) return std::nullopt;
  return state->model_checkpoint_path;
}

bool checkpoint_exists(const std::string& prefix) { return is_file(prefix + ".index"); }

void remove_checkpoint(const std::string& prefix) {
  std::vector<fs::path> files{prefix + ".index", prefix + ".meta"};
  std::ranges::copy(saving::data_files(prefix), std::back_inserter(files));
  for (const fs::path& file : files) {
    std::error_code error;
    if (!fs::remove(file, error) && error) detail::throw_errno(error.value(), "Cannot remove '" + file.string() + "'");
  }
}

}  // namespace tfcpp::train
