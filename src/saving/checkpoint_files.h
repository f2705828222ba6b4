#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tfcpp/saving/checkpoint_state.h"

namespace tfcpp::saving {

std::string data_path(const std::string& prefix, int shard, int shards);
/// The data files that exist with this prefix.
std::vector<std::filesystem::path> data_files(const std::string& prefix);

/// Replaces the state file with one whose paths are all relative, so that a copy of the folder names its own files.
void record_checkpoints(const std::filesystem::path& folder, train::CheckpointState state);

}  // namespace tfcpp::saving
